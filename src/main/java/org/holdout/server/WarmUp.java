package org.holdout.server;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.StringUtils;
import org.holdout.files.Build;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.Refusal;

/** Runs a scratch server through its pages, and has the JDK keep the classes that it loaded. */
public final class WarmUp {
  private static final String DEMO = "/tasks/demo/tracks/sentiment/";
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private WarmUp() {}

  /** The cache fits this WAR, at this path, on this JDK. Any other start ignores it. */
  public static void record(Path war, Path cache) throws IOException, InterruptedException {
    Path scratch = Files.createTempDirectory("holdout-warm-up");
    var data = new DataFolder(scratch.resolve("data"));
    Path log = scratch.resolve("console");
    Path draft = cache.resolveSibling(cache.getFileName() + ".part");
    var command =
        new ProcessBuilder(
                Build.java(),
                "-XX:AOTCacheOutput=" + draft,
                "-jar",
                war.toString(),
                "serve",
                "--no-worker",
                "--data=" + data.root(),
                "--port=" + Postgres.freePort())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    // So that it touches nothing of a real site's.
    command
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("HOLDOUT_") || name.equals("JDK_JAVA_OPTIONS"));
    Process server = command.start();
    try {
      while (!Files.exists(data.address())) {
        if (server.waitFor(Duration.ofMillis(200))) {
          throw Refusal.unavailable("The scratch server did not start:\n" + Files.readString(log));
        }
      }
      visit(Files.readString(data.address()).strip());
      server.destroy();
      if (!server.waitFor(PATIENCE) || !Files.exists(draft)) {
        throw Refusal.unavailable(
            "The JDK wrote no cache:\n" + StringUtils.right(Files.readString(log), 2_000));
      }
      Files.move(draft, cache, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      server.destroy();
      server.waitFor(PATIENCE);
      PathUtils.deleteDirectory(scratch);
    }
  }

  private static void visit(String address) throws IOException, InterruptedException {
    try (var http = HttpClient.newHttpClient()) {
      for (String path :
          List.of(
              "/",
              "/sign-in",
              "/tasks/demo",
              DEMO + "leaderboard",
              DEMO + "data",
              "/api/v1" + DEMO + "leaderboard")) {
        http.send(
            HttpRequest.newBuilder(URI.create(address + path)).build(),
            HttpResponse.BodyHandlers.discarding());
      }
    }
  }
}
