package org.holdout.worker;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Tries calls to the server again after growing pauses. An outage is logged once, as is its end.
 */
final class Retries {
  private static final int LONGEST_PAUSE_IN_FIRST_PAUSES = 8;

  interface Call {
    void make() throws IOException, InterruptedException;
  }

  private final Duration firstPause;
  private final Consumer<String> log;
  private final AtomicBoolean outage = new AtomicBoolean();

  Retries(Duration firstPause, Consumer<String> log) {
    this.firstPause = firstPause;
    this.log = log;
  }

  /** Returns whether one of the tries went through. */
  boolean attempt(long tries, Call call) throws InterruptedException {
    for (long factor = 1; ; factor = Math.min(2 * factor, LONGEST_PAUSE_IN_FIRST_PAUSES)) {
      try {
        call.make();
        if (outage.getAndSet(false)) {
          log.accept("The server answers again.");
        }
        return true;
      } catch (IOException e) {
        if (!outage.getAndSet(true)) {
          log.accept(e.getMessage() + " The worker keeps trying.");
        }
      }
      if (--tries == 0) {
        return false;
      }
      Thread.sleep(firstPause.multipliedBy(factor));
    }
  }
}
