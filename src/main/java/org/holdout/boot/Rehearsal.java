package org.holdout.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs the everyday commands once, on made-up files and against a stand-in for the server, while
 * the JVM records what they load. What is not rehearsed works all the same, but loads more slowly.
 */
public final class Rehearsal {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final List<String> COMMANDS =
      List.of(
          "--help",
          "score gold.tsv gold.tsv",
          "score gold.tsv predictions.csv --json",
          "compare gold.tsv gold.tsv predictions.csv",
          "leaderboard task/track",
          "leaderboard task/track --format json",
          "submit task/track predictions.csv",
          "submit task/track predictions.csv --json");

  /** Reads both as a submission and as a leaderboard. */
  private static final String ANSWER =
      """
      {"id": 1, "status": "scored", "task": "task", "track": "track", "phase": "test", "results": "full",
       "received_at": "2000-01-01T00:00:00Z", "scores": {"accuracy": 0.5},
       "metric": "accuracy", "official_metric": "accuracy", "notes": [], "standing": {}, "apart": [], "summary": {},
       "rows": [{"kind": "team", "name": "team", "rank": 1, "scores": {"accuracy": 0.5}}]}
      """;

  private Rehearsal() {}

  /** The recorded JVM begins here. */
  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    UnpackedWar.hold(Path.of(System.getProperty(Boot.HOME)));
    Method run = Class.forName(Boot.MAIN).getMethod("run", String[].class);
    for (String command : COMMANDS) {
      Object status = run.invoke(null, (Object) command.split(" "));
      System.out.println("Exit status " + status + " of " + command);
    }
  }

  /** Says whether a JVM with these options made the cache. Its output is kept beside that. */
  static boolean record(List<String> options, Path cache) throws IOException, InterruptedException {
    writeInputs(cache.resolveSibling("gold.tsv"), cache.resolveSibling("predictions.csv"));
    var command = new ArrayList<>(List.of(QuickStart.java()));
    command.addAll(options);
    command.addAll(List.of("-XX:AOTCacheOutput=" + cache.getFileName(), Rehearsal.class.getName()));
    var builder =
        new ProcessBuilder(command)
            .directory(cache.resolveSibling(".").toFile())
            .redirectErrorStream(true)
            .redirectOutput(cache.resolveSibling("log").toFile());
    var server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
            0,
            "/",
            Rehearsal::answer);
    server.start();
    try {
      // The user's own server, token and limits have no part in this.
      Map<String, String> environment = builder.environment();
      environment
          .keySet()
          .removeIf(
              name -> name.startsWith("HOLDOUT_") || QuickStart.OPTION_VARIABLES.contains(name));
      environment.put("HOLDOUT_SERVER", "http://127.0.0.1:" + server.getAddress().getPort());
      environment.put("HOLDOUT_TOKEN", "rehearsal");
      Process process = builder.start();
      if (!process.waitFor(PATIENCE)) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        return false;
      }
      return process.exitValue() == 0 && Files.exists(cache);
    } finally {
      server.stop(0);
    }
  }

  private static void writeInputs(Path goldFile, Path predictionFile) throws IOException {
    List<String> labels = List.of("Positive", "Negative", "Mixed_feelings");
    List<String> texts = List.of("padam vera level!", "படம் அருமை 👍", "\"मस्त\" film, yaar");
    var gold = new StringBuilder("id\ttext\tlabel\n");
    var predictions = new StringBuilder("id,label\n");
    for (int row = 0; row < 300; row++) {
      gold.append("t%d\t%d %s\t%s\n".formatted(row, row, texts.get(row % 3), labels.get(row % 3)));
      predictions.append("t%d,%s\n".formatted(row * 7 % 300, labels.get(row / 2 % 3)));
    }
    Files.writeString(goldFile, gold);
    Files.writeString(predictionFile, predictions);
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
      byte[] body = ANSWER.getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
