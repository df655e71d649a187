package org.holdout.tasks;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.holdout.storage.Sql;
import org.jspecify.annotations.Nullable;

/**
 * A mark for each task that changes whenever what its boards show may have: by a write, which the
 * database's triggers note, or by a phase opening or closing. It must never reach a reader, since
 * it also changes for what is hidden.
 */
@ApplicationScoped
public class Revisions {
  /** How late a node notices another's write. */
  private static final long TRUSTED_NANOS = Duration.ofMillis(200).toNanos();

  record Row(String task, String revision, @Nullable Instant edge) {}

  private record Reading(long at, long writes, Map<String, List<Row>> tasks) {}

  @Inject Reader reader;
  @Inject Clock clock;
  private final AtomicLong writes = new AtomicLong();
  private volatile Reading last = new Reading(0, -1, Map.of());

  /** Empty for a task that does not exist. */
  public String of(String task) {
    return mark(current().tasks.getOrDefault(task, List.of()));
  }

  public String ofAll() {
    return current().tasks.values().stream().map(this::mark).collect(Collectors.joining(","));
  }

  /**
   * The doors call this before they answer a request that may have written, so its sender sees
   * that.
   */
  public void mayHaveChanged() {
    writes.incrementAndGet();
  }

  private String mark(List<Row> rows) {
    if (rows.isEmpty()) {
      return "";
    }
    Instant now = clock.instant();
    int passed = 0;
    for (Row row : rows) {
      passed += row.edge != null && !now.isBefore(row.edge) ? 1 : 0;
    }
    return rows.getFirst().revision + " " + passed;
  }

  private Reading current() {
    long known = writes.get();
    Reading reading = last;
    return isTrusted(reading, known) ? reading : read(known);
  }

  private static boolean isTrusted(Reading reading, long known) {
    return reading.writes >= known && System.nanoTime() - reading.at < TRUSTED_NANOS;
  }

  private synchronized Reading read(long known) {
    if (!isTrusted(last, known)) {
      last = new Reading(System.nanoTime(), writes.get(), reader.read());
    }
    return last;
  }

  /** A bean of its own, so that only a real reading begins a transaction. */
  @ApplicationScoped
  @Transactional
  static class Reader {
    @Inject Sql sql;

    /** Every page's header also depends on whether registration is open. */
    Map<String, List<Row>> read() {
      return sql
          .list(
              Row.class,
              """
              select t.slug, r.revision || ' ' || (select open from registration), edge.at
              from task t join task_revision r on r.task_id = t.id
              left join lateral (
                select unnest(array[opens_at, closes_at, published_at]) from phase where task_id = t.id
                union
                select a.closes_at from allowance a join phase p on p.id = a.phase_id where p.task_id = t.id
              ) edge (at) on true\
              """)
          .stream()
          .collect(Collectors.groupingBy(Row::task));
    }
  }
}
