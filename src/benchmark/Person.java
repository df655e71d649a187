/** Someone with a token and a browser. */
record Person(Api api, Browser browser) {}
