package org.holdout.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.net.URLEncoder;
import org.apache.commons.io.function.IOConsumer;

/** A file that a caller has been allowed to have. It is written outside any transaction. */
public record Download(String name, IOConsumer<OutputStream> content) {
  public static Download of(String name, String text) {
    return new Download(name, out -> out.write(text.getBytes(UTF_8)));
  }

  /** Never a type that a browser would render, since the content can be a participant's. */
  public String contentType() {
    return name.endsWith(".csv") ? "text/csv; charset=UTF-8" : "application/octet-stream";
  }

  /** The Content-Disposition header, with the name in a form that cannot break out of it. */
  public String disposition() {
    return "attachment; filename=\"%s\"; filename*=UTF-8''%s"
        .formatted(
            name.replaceAll("[^\\w.-]", "_"),
            URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("*", "%2A"));
  }
}
