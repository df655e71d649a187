import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.holdout.protocol.NewAccount;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.FormElement;

/** Asks for pages and sends their forms. It times the server, and draws nothing. */
final class Browser {
  private final String address;
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .cookieHandler(new CookieManager())
          .followRedirects(HttpClient.Redirect.NORMAL)
          .build();
  private String watched;
  private String tag = "";

  /** A visitor's. */
  Browser(Site site) {
    address = site.address;
  }

  Browser(Site site, NewAccount account) throws Exception {
    this(site);
    FormElement form = form(account.passwordLink(), "input[type=password]");
    post(account.passwordLink(), fields(form), Map.of(form.expectFirst("input[type=password]").attr("name"), "a password for timing"));
  }

  /** From pressing the button with this text to the last byte of the page that it leads to. */
  Run press(String path, String text, Map<String, String> typed) throws Exception {
    String button = "button:has(span:matchesOwn(^%s$))".formatted(text);
    FormElement form = form(path, button);
    return post(path, fields(form, button), typed);
  }

  private Run post(String path, Map<String, String> fields, Map<String, String> typed) throws Exception {
    fields.putAll(typed);
    String body =
        fields.entrySet().stream()
            .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
            .collect(Collectors.joining("&"));
    return send(path, HttpRequest.newBuilder().header("Content-Type", "application/x-www-form-urlencoded").POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  Run get(String path) throws Exception {
    return send(path, HttpRequest.newBuilder());
  }

  /** Opens a page that keeps itself up to date. */
  void watch(String path) throws Exception {
    watched = Jsoup.parse(get(path).output()).expectFirst("[data-live]").attr("data-source");
  }

  /** Asks as that page's script does. */
  Run poll() throws Exception {
    long start = System.nanoTime();
    HttpRequest request = HttpRequest.newBuilder(URI.create(address + watched)).header("If-None-Match", tag).build();
    var answer = http.send(request, HttpResponse.BodyHandlers.discarding());
    tag = answer.headers().firstValue("ETag").orElseThrow(() -> new IllegalStateException("A poll got " + answer.statusCode()));
    return Run.since(start, "");
  }

  /** From pressing the button to the last byte of the page that it leads to. */
  Run upload(String path, Path file) throws Exception {
    FormElement form = form(path, "input[type=file]");
    return send(path, Api.multipart(fields(form), form.expectFirst("input[type=file]").attr("name"), file));
  }

  private FormElement form(String path, String field) throws Exception {
    return Jsoup.parse(get(path).output()).expectForm("form:has(%s)".formatted(field));
  }

  /** With its first button. */
  private static Map<String, String> fields(FormElement form) {
    return fields(form, "button[type=submit]");
  }

  private static Map<String, String> fields(FormElement form, String button) {
    var fields = new LinkedHashMap<String, String>();
    for (Element input : form.select("input[type=hidden], input[type=text]")) {
      fields.put(input.attr("name"), input.val());
    }
    form.select("select").forEach(choice -> fields.put(choice.attr("name"), choice.expectFirst("option").val()));
    fields.put(form.expectFirst(button).attr("name"), "");
    return fields;
  }

  private Run send(String path, HttpRequest.Builder request) throws Exception {
    return Api.timed(http, request.uri(URI.create(address).resolve(path)));
  }
}
