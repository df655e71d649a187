package org.holdout.formats;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Predicate;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Parses a large file on a second thread, a few batches ahead of whoever takes the rows. */
final class ReadAhead {
  /** Small enough for the batches under way to stay in the processor's cache. */
  private static final long BATCH_BYTES = 1 << 18;

  private record Batch(List<Row> rows, boolean last, @Nullable Throwable failure) {}

  private final BlockingQueue<Batch> batches = new ArrayBlockingQueue<>(4);
  private List<Row> rows = new ArrayList<>();
  private long bytes;

  private ReadAhead() {}

  /** As {@link RowSource#scan}. What the source throws is thrown here, after the rows before it. */
  static void scan(RowSource source, Predicate<Row> visitor) throws IOException {
    var ahead = new ReadAhead();
    Thread parser =
        Thread.ofPlatform().daemon().name("read-ahead").start(() -> ahead.parse(source));
    try {
      try {
        ahead.visit(visitor);
      } finally {
        parser.interrupt();
        parser.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private void visit(Predicate<Row> visitor) throws InterruptedException {
    Batch batch;
    do {
      batch = batches.take();
      for (Row row : batch.rows()) {
        if (!visitor.test(row)) {
          return;
        }
      }
    } while (!batch.last());
    if (batch.failure() != null) {
      ExceptionUtils.rethrow(batch.failure());
    }
  }

  private void parse(RowSource source) {
    Throwable failure = null;
    try {
      source.scan(row -> {
        rows.add(row);
        bytes += row.bytes();
        return bytes < BATCH_BYTES || hand(new Batch(rows, false, null));
      });
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    }
    hand(new Batch(rows, true, failure));
  }

  private boolean hand(Batch batch) {
    rows = new ArrayList<>(rows.size());
    bytes = 0;
    try {
      batches.put(batch);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
