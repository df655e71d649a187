package org.holdout.server;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.holdout.files.Build;
import org.holdout.protocol.DataFolder;
import org.jspecify.annotations.Nullable;

/** Keeps one worker process running beside the server. */
final class LocalWorker implements AutoCloseable {
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);
  private static final int REFUSED = 1;

  private final ProcessBuilder command;
  private final Path log;
  private final PrintWriter console;
  private @Nullable Process process;
  private boolean closed;

  LocalWorker(Build build, DataFolder data, String address, PrintWriter console)
      throws IOException {
    this.console = console;
    log = data.logs().resolve("worker.log");

    command =
        new ProcessBuilder(
                Build.java(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-D" + Build.PROPERTY + "=" + build.home(),
                "-cp",
                build.classes() + File.pathSeparator + build.libraries().resolve("*"),
                "org.holdout.cli.Main",
                "worker",
                // It stops when its standard input closes, so even kill -9 leaves no worker behind.
                "--attached")
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    command.environment().put("HOLDOUT_SERVER", address);
    command.environment().put("HOLDOUT_TOKEN", DataFolder.secret(data.workerToken()));
  }

  void start() {
    Thread.ofPlatform().name("local-worker").daemon().start(this::supervise);
  }

  private void supervise() {
    try {
      for (Process running; (running = launch()) != null; Thread.sleep(Duration.ofSeconds(1))) {
        Instant started = Instant.now();
        // A worker that refuses to start, say for want of confinement, would only refuse again.
        if (running.waitFor() == REFUSED && Instant.now().isBefore(started.plusSeconds(30))) {
          console.println("The worker cannot run here, so models will wait. See " + log);
          return;
        }
      }
    } catch (IOException | InterruptedException e) {
      console.println("The worker could not be started, so models will wait: " + e);
    }
  }

  private synchronized @Nullable Process launch() throws IOException {
    process = closed ? null : command.start();
    return process;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (process == null) {
      return;
    }
    process.destroy();
    try {
      if (!process.waitFor(STOP_PATIENCE)) {
        process.destroyForcibly();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
