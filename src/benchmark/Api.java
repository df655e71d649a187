import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.Map;

/** The calls that are timed on an open connection. A visitor has no token. */
record Api(HttpClient http, String address, String token) {
  Run get(String route) throws Exception {
    return send(route, HttpRequest.newBuilder());
  }

  Run post(String route, String json) throws Exception {
    return send(
        route,
        HttpRequest.newBuilder()
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofString(json)));
  }

  Run upload(String route, Path file) throws Exception {
    return send(route, multipart(Map.of(), "file", file));
  }

  static HttpRequest.Builder multipart(Map<String, String> fields, String fileField, Path file) throws Exception {
    String part = "--BOUNDARY\r\nContent-Disposition: form-data; name=\"%s\"%s\r\n\r\n";
    var head = new StringBuilder();
    fields.forEach((name, value) -> head.append(part.formatted(name, "")).append(value).append("\r\n"));
    head.append(part.formatted(fileField, "; filename=\"%s\"".formatted(file.getFileName())));
    return HttpRequest.newBuilder()
        .header("Content-Type", "multipart/form-data; boundary=BOUNDARY")
        .POST(
            BodyPublishers.concat(
                BodyPublishers.ofString(head.toString()),
                BodyPublishers.ofFile(file),
                BodyPublishers.ofString("\r\n--BOUNDARY--\r\n")));
  }

  private Run send(String route, HttpRequest.Builder request) throws Exception {
    request.uri(URI.create(address + "/api/v1" + route));
    return timed(http, token == null ? request : request.header("Authorization", "Bearer " + token));
  }

  static Run timed(HttpClient http, HttpRequest.Builder request) throws Exception {
    long start = System.nanoTime();
    var response = http.send(request.build(), BodyHandlers.ofString());
    if (response.statusCode() >= 400) {
      throw new IllegalStateException(response.uri() + " was refused: " + response.body());
    }
    return Run.since(start, response.body());
  }
}
