package org.holdout.web;

import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.holdout.protocol.Leaderboard;
import org.holdout.scoring.Interval;
import org.jspecify.annotations.Nullable;

/** The stretch of an axis that a table's scores and intervals are drawn on. */
public record Scale(double from, double to) {
  private static final double TICK = 0.05;

  static Scale of(Leaderboard board) {
    DoubleStream.Builder drawn = DoubleStream.builder();
    for (Leaderboard.Row row : board.rows()) {
      board.score(row).ifPresent(drawn::add);
      Interval interval = board.interval(row);
      if (interval != null) {
        drawn.add(interval.low()).add(interval.high());
      }
    }
    bestPublished(board).ifPresent(drawn::add);
    DoubleSummaryStatistics all = drawn.build().summaryStatistics();
    if (all.getCount() == 0) {
      return new Scale(0, 1);
    }
    double to = Math.ceil(all.getMax() / TICK) * TICK;
    double from = Math.floor(all.getMin() / TICK) * TICK;
    return from < to
        ? new Scale(from, to)
        : to > 0 ? new Scale(to - TICK, to) : new Scale(to, to + TICK);
  }

  static Optional<Double> bestPublished(Leaderboard board) {
    return Optional.ofNullable(board.summary().bestPublished())
        .flatMap(board.order()::of)
        .map(figure -> figure.value().doubleValue());
  }

  /**
   * The custom properties that place a row's dot, its interval and the line of the best published
   * figure.
   */
  public String styleOfRow(Leaderboard board, Leaderboard.Row row) {
    return board.score(row).map(score -> style(score, board.interval(row))).orElse("")
        + bestPublished(board).map(best -> property("mark", best)).orElse("");
  }

  String style(double score, @Nullable Interval interval) {
    return property("at", score)
        + property("low", interval == null ? score : interval.low())
        + property("high", interval == null ? score : interval.high());
  }

  private String property(String name, double value) {
    return String.format(Locale.ROOT, "--%s:%.1f%%;", name, 100 * (value - from) / (to - from));
  }
}
