package org.holdout.protocol;

import java.util.Optional;
import org.holdout.scoring.ClassScores;
import org.holdout.scoring.Metric;
import org.holdout.scoring.Scores;
import org.jspecify.annotations.Nullable;

/**
 * A figure that a board can show and be ordered by: a metric or, given a label, that class's F1.
 */
public record Measure(Metric metric, @Nullable String label) {
  public static Measure of(Metric metric) {
    return new Measure(metric, null);
  }

  public String key() {
    return label == null ? metric.key() : BoardQuery.orderBy(label);
  }

  public String title() {
    return label == null ? metric.title() : "F1 of " + label;
  }

  public double merit(double value) {
    return label == null ? metric.merit(value) : value;
  }

  public Optional<Double> of(Scores scores) {
    return label == null
        ? Optional.ofNullable(scores.metrics().get(metric))
        : Optional.ofNullable(scores.detail())
            .map(detail -> detail.perClass().get(label))
            .map(ClassScores::f1);
  }

  public Optional<Cited.Figure> of(Cited cited) {
    return label == null
        ? cited.figure(metric)
        : cited.figures().stream()
            .filter(figure -> label.equals(figure.label()) && figure.metric().equals("f1"))
            .findFirst();
  }
}
