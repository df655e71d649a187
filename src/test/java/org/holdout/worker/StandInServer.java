package org.holdout.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.holdout.inference.ModelArchive;
import org.holdout.protocol.Json;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.RunLease;
import org.holdout.protocol.RunResult;

/** The worker's routes on loopback, with a script of mishaps for each. */
public final class StandInServer implements AutoCloseable {
  public static final String TOKEN = "worker-token";

  private final HttpServer http =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final BlockingQueue<RunLease> queue = new LinkedBlockingQueue<>();
  private final BlockingQueue<RunResult> results = new LinkedBlockingQueue<>();
  private final Map<String, byte[]> files = new ConcurrentHashMap<>();
  private final Map<String, Queue<HttpHandler>> mishaps = new ConcurrentHashMap<>();
  final Queue<String> calls = new ConcurrentLinkedQueue<>();
  Integer trialSeconds;
  private long lastRun;

  public StandInServer() throws IOException {
    http.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    http.createContext("/api/v1/worker/", this::handle);
    http.start();
  }

  public String address() {
    return "http://127.0.0.1:" + http.getAddress().getPort();
  }

  /** Queues a model's folder for a task with the labels -1, 0 and 1. */
  public void offer(Path model, int timeLimitSeconds, String... texts) throws IOException {
    Path zip = model.resolveSibling(model.getFileName() + ".zip");
    ModelArchive.pack(model, zip);
    String route = "runs/%d/attempts/2/".formatted(++lastRun);
    files.put(route + "model", Files.readAllBytes(zip));
    var csv = new ByteArrayOutputStream();
    Fixtures.numbered(List.of(texts)).write(csv);
    files.put(route + "texts", csv.toByteArray());
    files.put(route + "trial-texts", "id,text\n0,bad\n".getBytes(UTF_8));
    queue.add(
        new RunLease(
            lastRun,
            2,
            Fixtures.SENTIMENT,
            1,
            trialSeconds,
            new RunLease.Allowance(timeLimitSeconds, 1 << 30, 1 << 20, 10)));
  }

  /** The next calls of a route that contains this get these answers, in order. */
  void script(String route, HttpHandler... answers) {
    mishaps.put(route, new ConcurrentLinkedQueue<>(List.of(answers)));
  }

  /** Every call of a route that contains this gets the answer, from the given call on. */
  void always(String route, int from, HttpHandler answer) {
    var answers =
        new ConcurrentLinkedQueue<HttpHandler>(
            Collections.nCopies(from, exchange -> send(exchange, 204, new byte[0])));
    answers.addAll(Collections.nCopies(1000, answer));
    mishaps.put(route, answers);
  }

  public RunResult nextResult() throws InterruptedException {
    RunResult result = results.poll(90, SECONDS);
    assertThat(result).as("a result, after %s", calls).isNotNull();
    return result;
  }

  static HttpHandler refuse(Refusal refusal) {
    return exchange -> {
      exchange.getResponseHeaders().set("Content-Type", "application/problem+json");
      send(exchange, refusal.problem().status(), Json.write(refusal.problem()).getBytes(UTF_8));
    };
  }

  static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private void handle(HttpExchange exchange) throws IOException {
    String route = exchange.getRequestURI().toString().substring("/api/v1/worker/".length());
    String call = exchange.getRequestMethod() + " " + route;
    calls.add(call);
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    HttpHandler mishap =
        mishaps.entrySet().stream()
            .filter(script -> route.contains(script.getKey()))
            .findFirst()
            .map(script -> script.getValue().poll())
            .orElse(null);
    if (mishap != null) {
      mishap.handle(exchange);
    } else if (!("Bearer " + TOKEN)
        .equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      refuse(Refusal.signInFirst("Unknown token.")).handle(exchange);
    } else if (call.equals("POST claim?device=cpu")) {
      claim(exchange);
    } else if (call.startsWith("GET ")) {
      send(exchange, 200, files.get(route));
    } else {
      send(exchange, 204, new byte[0]);
      if (route.matches(".*/(trial|finish)")) {
        results.add(Json.read(body, RunResult.class));
      }
    }
  }

  private void claim(HttpExchange exchange) throws IOException {
    try {
      RunLease lease = queue.poll(50, MILLISECONDS);
      send(
          exchange,
          lease == null ? 204 : 200,
          (lease == null ? "" : Json.write(lease)).getBytes(UTF_8));
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void close() {
    http.stop(0);
  }
}
