package org.holdout.worker;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Listens to a child: its progress, how long it took from the first, and its last report. */
final class ChildOutput implements Consumer<String> {
  private final IntConsumer progress;
  private final long started = System.nanoTime();
  private long loaded = started;
  private long ended = started;
  private @Nullable String report;

  ChildOutput(IntConsumer progress) {
    this.progress = progress;
  }

  @Override
  public void accept(String line) {
    if (!line.matches("\\d\\d?|100")) {
      report = line;
      return;
    }
    ended = System.nanoTime();
    loaded = loaded == started ? ended : loaded;
    progress.accept(Integer.parseInt(line));
  }

  Optional<String> report() {
    return Optional.ofNullable(report);
  }

  double secondsRunning() {
    return Math.max((ended - loaded) / 1e9, 0.001);
  }
}
