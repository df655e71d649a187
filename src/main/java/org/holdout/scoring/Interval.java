package org.holdout.scoring;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A 95% percentile bootstrap interval. */
public record Interval(double low, double high) {
  public static final int RESAMPLES = 10_000;

  private static final int FEWEST_ITEMS = 30;
  private static final int FEWEST_IN_A_CLASS = 10;

  /** Why an interval would mislead or cannot be had, if that is so. */
  public static Optional<String> obstacle(ConfusionMatrix matrix, Metric metric) {
    return obstacle(matrix.counts(), metric);
  }

  static Optional<String> obstacle(ClassCounts counts, Metric metric) {
    IntSummaryStatistics sizes =
        counts.classes().scored().stream()
            .mapToInt(counts::support)
            .filter(items -> items > 0)
            .summaryStatistics();
    if (metric.needsProbabilities()) {
      return Optional.of("There is no interval for a metric of probabilities.");
    }
    if (sizes.getSum() < FEWEST_ITEMS) {
      return Optional.of(
          "With fewer than %d items, an interval would be too narrow.".formatted(FEWEST_ITEMS));
    }
    boolean weighsItemsAlike = metric == Metric.ACCURACY || metric.key().startsWith("micro_");
    return weighsItemsAlike || sizes.getMin() >= FEWEST_IN_A_CLASS
        ? Optional.empty()
        : Optional.of(
            "A class has fewer than %d items, so an interval for %s would be too narrow."
                .formatted(FEWEST_IN_A_CLASS, metric.title()));
  }

  /** For those of the metrics that the track has, and that have no {@link #obstacle}. */
  public static Map<Metric, Interval> of(
      ConfusionMatrix matrix, List<Metric> wanted, int resamples) {
    List<Metric> metrics =
        wanted.stream()
            .filter(
                metric -> metric.isOfLabels(matrix.classes()) && obstacle(matrix, metric).isEmpty())
            .toList();
    var intervals = new EnumMap<Metric, Interval>(Metric.class);
    if (metrics.isEmpty()) {
      return intervals;
    }
    double[][] figures = new double[metrics.size()][resamples];
    Supplier<ClassCounts> resampled = matrix.resamples();
    for (int round = 0; round < resamples; round++) {
      ClassCounts counts = resampled.get();
      for (int metric = 0; metric < figures.length; metric++) {
        figures[metric][round] = metrics.get(metric).of(counts);
      }
    }
    for (int metric = 0; metric < figures.length; metric++) {
      intervals.put(metrics.get(metric), among(figures[metric]));
    }
    return intervals;
  }

  static Interval among(double[] resampled) {
    double[] sorted = Arrays.stream(resampled).sorted().toArray();
    int tail = (int) Math.round(0.025 * (sorted.length - 1));
    return new Interval(sorted[tail], sorted[sorted.length - 1 - tail]);
  }

  public String printed() {
    return Scores.printed(low, Scores.DECIMALS) + " to " + Scores.printed(high, Scores.DECIMALS);
  }

  /** Where a figure lies: below, inside or above. */
  public String place(double figure) {
    return figure < low ? "below" : figure > high ? "above" : "inside";
  }
}
