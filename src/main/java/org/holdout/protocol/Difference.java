package org.holdout.protocol;

import java.util.List;
import java.util.Locale;
import org.holdout.scoring.Interval;
import org.holdout.scoring.Metric;
import org.holdout.scoring.PairedRuns;
import org.holdout.scoring.Scores;
import org.jspecify.annotations.Nullable;

/**
 * Run A against run B on the same items.
 *
 * @param difference A minus B
 * @param interval its two ends, absent where it would be too narrow
 * @param onlyARight how many items A got right and B wrong
 */
public record Difference(
    Metric metric,
    double a,
    double b,
    double difference,
    @Nullable List<Double> interval,
    double pValue,
    double mcnemar,
    int onlyARight,
    int onlyBRight) {
  private static final double SIGNIFICANT = 0.05;

  public static Difference of(PairedRuns runs, Metric metric) {
    PairedRuns.Comparison found = runs.compare(metric, Interval.RESAMPLES);
    Interval interval = found.interval();
    return new Difference(
        metric,
        found.first(),
        found.second(),
        found.difference(),
        interval == null ? null : List.of(interval.low(), interval.high()),
        found.pValue(),
        found.mcnemar(),
        found.onlyFirstRight(),
        found.onlySecondRight());
  }

  public boolean real() {
    return pValue < SIGNIFICANT;
  }

  /** The answer, in one sentence. */
  public String verdict(String nameOfA, String nameOfB) {
    return real()
        ? "%s is better than %s."
            .formatted(difference > 0 ? nameOfA : nameOfB, difference > 0 ? nameOfB : nameOfA)
        : "These items cannot tell %s and %s apart.".formatted(nameOfA, nameOfB);
  }

  /** What the verdict rests on, a sentence for each test. */
  public List<String> grounds() {
    return List.of(
        String.format(
            Locale.ROOT,
            "%s: A %.4f, B %.4f. A minus B is %.4f (%s).",
            metric.title(),
            a,
            b,
            difference,
            interval == null
                ? "the split or a class is too small for an interval"
                : "95% interval "
                    + new Interval(interval.getFirst(), interval.getLast()).printed()),
        "Between two equally good systems, a gap this large has the probability p %s (paired randomization test)."
            .formatted(printed(pValue)),
        String.format(
            Locale.ENGLISH,
            "Only A is right on %,d items and only B on %,d: for accuracy, p %s (McNemar's exact test).",
            onlyARight,
            onlyBRight,
            printed(mcnemar)));
  }

  private static String printed(double pValue) {
    return pValue < 0.0001 ? "< 0.0001" : "= " + Scores.printed(pValue, Scores.DECIMALS);
  }
}
