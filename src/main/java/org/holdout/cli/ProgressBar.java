package org.holdout.cli;

import java.io.PrintWriter;

/** One line of standard error that is drawn again as work goes on. Closing it ends the line. */
final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 25;

  private final PrintWriter err;
  private int drawn = -1;

  ProgressBar(PrintWriter err) {
    this.err = err;
  }

  synchronized void draw(int percent, String what) {
    if (percent > drawn) {
      drawn = percent;
      int full = WIDTH * percent / 100;
      err.printf(
          "\r[%s%s] %3d%% %-48.48s", "#".repeat(full), " ".repeat(WIDTH - full), percent, what);
    }
  }

  /** What is drawn next starts a new bar. */
  synchronized void end() {
    if (drawn >= 0) {
      err.println();
      drawn = -1;
    }
  }

  @Override
  public void close() {
    end();
  }
}
