package org.holdout.protocol;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;

/**
 * Downloads a benchmark's files when an administrator asks for it. The import verifies their
 * checksums.
 */
public final class PublishedFiles {
  /** {@code percent} is of all the files, each counting the same. */
  public record Progress(String file, int percent) {}

  /** Finds a place for a file, and has it written there. */
  public interface Destination {
    void accept(String name, IOConsumer<Path> download) throws IOException;
  }

  private static final int PATIENCE_MILLIS = 60_000;

  private final List<Benchmark.File> files;
  private final Limits limits;
  private final Consumer<Progress> progress;
  private final String mirror;

  public PublishedFiles(Benchmark benchmark, Limits limits, Consumer<Progress> progress) {
    this(benchmark.downloads(), Variables.ofProcess().text("CATALOG_MIRROR"), limits, progress);
    if (files.isEmpty() && !benchmark.obtain().isEmpty()) {
      throw Refusal.invalid(
          "%s cannot be downloaded. %s%nThen supply the files under these names: %s."
              .formatted(
                  benchmark.name(),
                  benchmark.obtain(),
                  String.join(
                      ", ", benchmark.files().stream().map(Benchmark.File::name).toList())));
    }
  }

  /** {@code mirror} is a folder's address that holds the files by name, or empty for their own. */
  PublishedFiles(
      List<Benchmark.File> files, String mirror, Limits limits, Consumer<Progress> progress) {
    this.files = files;
    this.mirror = mirror;
    this.limits = limits;
    this.progress = progress;
  }

  public void download(Destination destination) throws IOException {
    for (Benchmark.File file : files) {
      String url =
          mirror.isEmpty()
              ? Objects.requireNonNull(file.url())
              : mirror.replaceAll("/*$", "") + "/" + file.name();
      try {
        destination.accept(file.name(), target -> fetch(file, url, target));
      } catch (IOException | IllegalArgumentException e) {
        // The import reports what is missing. Any other failure may pass, so it is worth another
        // try.
        if (file.needed() || !(e instanceof FileNotFoundException)) {
          throw Refusal.unavailable(
              "%s could not be downloaded from %s (%s). Nothing was imported. Try again, or supply the files yourself."
                  .formatted(
                      file.name(),
                      url,
                      e instanceof UnknownHostException ? "unknown host" : e.getMessage()));
        }
      }
    }
  }

  // Not HttpClient, which has no time limit for a body that stalls.
  private void fetch(Benchmark.File file, String url, Path target) throws IOException {
    if (!(URI.create(url).toURL().openConnection() instanceof HttpURLConnection connection)) {
      throw new IOException("not an http or https address");
    }
    connection.setConnectTimeout(PATIENCE_MILLIS);
    connection.setReadTimeout(PATIENCE_MILLIS);
    if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
      String status = "status " + connection.getResponseCode();
      throw connection.getResponseCode() == HttpURLConnection.HTTP_NOT_FOUND
          ? new FileNotFoundException(status)
          : new IOException(status);
    }
    long expected = connection.getContentLengthLong();
    long received = 0;
    try (InputStream in = connection.getInputStream();
        OutputStream out = Files.newOutputStream(target)) {
      byte[] block = new byte[1 << 16];
      for (int read; (read = in.read(block)) >= 0; ) {
        received += read;
        if (received > limits.fileBytes()) {
          throw new IOException(
              "it is larger than %,d MB".formatted(limits.fileBytes() / Limits.MB));
        }
        out.write(block, 0, read);
        double done = files.indexOf(file) + (expected > 0 ? (double) received / expected : 0);
        progress.accept(new Progress(file.name(), (int) (100 * done / files.size())));
      }
    }
    if (received < expected) {
      throw new IOException("the connection broke off");
    }
  }
}
