package org.holdout.protocol;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumMap;
import java.util.List;
import java.util.Optional;
import org.holdout.scoring.Metric;
import org.holdout.scoring.Scores;
import org.jspecify.annotations.Nullable;

/**
 * One system's published figures.
 *
 * @param items how many items the source scored, where copies of the split differ
 * @param notComparable why the figures cannot be ranked against runs, if they cannot
 */
public record Cited(
    String system,
    String split,
    @Nullable Integer items,
    List<Figure> figures,
    String source,
    @Nullable String url,
    String note,
    @Nullable String notComparable) {

  /**
   * A value with the digits that the source printed.
   *
   * @param label the class, for a per-class figure
   * @param metric one of Holdout's keys, or for a result that is not comparable the source's own
   *     word
   */
  public record Figure(@Nullable String label, String metric, BigDecimal value) {
    public String title() {
      return label == null
          ? Metric.withKey(metric).map(Metric::title).orElse(metric)
          : metric + " of " + label;
    }

    public String printed() {
      return value.toPlainString();
    }

    /** Whether a run with this score would have been printed the same. */
    public boolean matches(double score) {
      return BigDecimal.valueOf(score)
              .setScale(value.scale(), RoundingMode.HALF_UP)
              .compareTo(value)
          == 0;
    }
  }

  public Optional<Figure> figure(Metric metric) {
    return figures.stream()
        .filter(figure -> figure.label == null && figure.metric.equals(metric.key()))
        .findFirst();
  }

  public Scores scores() {
    var metrics = new EnumMap<Metric, Double>(Metric.class);
    for (Metric metric : Metric.values()) {
      figure(metric).ifPresent(figure -> metrics.put(metric, figure.value.doubleValue()));
    }
    return new Scores(metrics, null);
  }

  public Cited apartBecause(String reason) {
    return new Cited(system, split, items, figures, source, url, note, reason);
  }
}
