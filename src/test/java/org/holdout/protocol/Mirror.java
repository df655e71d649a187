package org.holdout.protocol;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A loopback stand-in for the hosts that publish the benchmarks. It starts with no file. */
public final class Mirror implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final Map<String, Path> files = new ConcurrentHashMap<>();
  private volatile CompletableFuture<Void> released = CompletableFuture.completedFuture(null);
  private volatile boolean breaksOff;

  public Mirror() throws IOException {
    server.createContext("/", this::answer);
    server.start();
  }

  public String address() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Serves every file under this folder by its name. */
  public void serve(Path folder) throws IOException {
    try (Stream<Path> found = Files.walk(folder)) {
      found.filter(Files::isRegularFile).forEach(file -> files.put("/" + file.getFileName(), file));
    }
  }

  /** Stops halfway through the next answer until {@link #release}. */
  public void hold() {
    released = new CompletableFuture<>();
  }

  public void release() {
    released.complete(null);
  }

  void breakOffHalfway() {
    breaksOff = true;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      Path file = files.get(exchange.getRequestURI().getPath());
      if (file == null) {
        released.join();
        exchange.sendResponseHeaders(404, -1);
        return;
      }
      byte[] content = Files.readAllBytes(file);
      exchange.sendResponseHeaders(200, content.length);
      exchange.getResponseBody().write(content, 0, content.length / 2);
      exchange.getResponseBody().flush();
      released.join();
      if (breaksOff) {
        throw new IOException("Broken off on purpose");
      }
      exchange
          .getResponseBody()
          .write(content, content.length / 2, content.length - content.length / 2);
    }
  }

  @Override
  public void close() {
    release();
    server.stop(0);
  }
}
