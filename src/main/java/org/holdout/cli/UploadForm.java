package org.holdout.cli;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.input.ProxyInputStream;
import org.holdout.protocol.ApiClient;
import org.jspecify.annotations.Nullable;

/** A multipart/form-data body that streams its files. The JDK's client has none. */
final class UploadForm {
  private final String boundary = UUID.randomUUID().toString();
  private final List<BodyPublisher> pieces = new ArrayList<>();

  UploadForm field(String name, @Nullable String value) {
    return value == null ? this : part("name=\"" + name + "\"", BodyPublishers.ofString(value));
  }

  UploadForm file(String name, Path file) throws IOException {
    return file(name, file, _ -> {});
  }

  /** {@code progress} is told the percentage of the file that has been sent. */
  UploadForm file(String name, Path file, IntConsumer progress) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new NoSuchFileException(file.toString());
    }
    long size = Files.size(file);
    Supplier<InputStream> counted =
        () ->
            new ProxyInputStream(Uncheck.get(() -> Files.newInputStream(file))) {
              private long sent;

              @Override
              protected void afterRead(int bytes) {
                sent += Math.max(0, bytes);
                progress.accept((int) (100 * sent / size));
              }
            };
    return part(
        "name=\"file\"; filename=\"" + name.replaceAll("[\"\\\\\\p{Cc}]", "_") + "\"",
        size == 0
            ? BodyPublishers.noBody()
            : BodyPublishers.fromPublisher(BodyPublishers.ofInputStream(counted), size));
  }

  private UploadForm part(String disposition, BodyPublisher content) {
    pieces.add(
        BodyPublishers.ofString(
            "--%s\r\nContent-Disposition: form-data; %s\r\n\r\n".formatted(boundary, disposition)));
    pieces.add(content);
    pieces.add(BodyPublishers.ofString("\r\n"));
    return this;
  }

  /** Sends the form, and returns the answer's body. */
  String post(ApiClient api, String route) throws IOException {
    return send(api, api.request(route));
  }

  /**
   * For a route that takes a key against doubles, so that it is safe to try again if the line
   * breaks.
   */
  String postOnce(ApiClient api, String route) throws IOException {
    HttpRequest.Builder request = api.request(route).header("Idempotency-Key", boundary);
    try {
      return send(api, request.copy());
    } catch (IOException e) {
      return send(api, request);
    }
  }

  private String send(ApiClient api, HttpRequest.Builder request) throws IOException {
    if (pieces.isEmpty()) {
      return api.send(request.POST(BodyPublishers.noBody()));
    }
    BodyPublisher end = BodyPublishers.ofString("--" + boundary + "--\r\n");
    return api.send(
        request
            .header("Content-Type", "multipart/form-data; boundary=" + boundary)
            .POST(
                BodyPublishers.concat(
                    BodyPublishers.concat(pieces.toArray(BodyPublisher[]::new)), end)));
  }
}
