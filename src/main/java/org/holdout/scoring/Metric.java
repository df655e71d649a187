package org.holdout.scoring;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** A figure that can rank a track. docs/metrics.md defines each. */
public enum Metric {
  ACCURACY("Accuracy"),
  MACRO_F1("Macro F1"),
  WEIGHTED_F1("Weighted F1"),
  MICRO_F1("Micro F1"),
  CHOSEN_F1("F1 of chosen classes"),
  HARMONIC_F1("Harmonic F1"),
  MACRO_PRECISION("Macro precision"),
  WEIGHTED_PRECISION("Weighted precision"),
  MICRO_PRECISION("Micro precision"),
  MACRO_RECALL("Macro recall"),
  WEIGHTED_RECALL("Weighted recall"),
  MICRO_RECALL("Micro recall"),
  BALANCED_ACCURACY("Balanced accuracy"),
  MCC("Matthews correlation"),
  COHEN_KAPPA("Cohen's kappa"),
  ROC_AUC("ROC AUC"),
  LOG_LOSS("Log loss");

  private final String title;

  Metric(String title) {
    this.title = title;
  }

  public static Optional<Metric> withKey(String key) {
    return Arrays.stream(values()).filter(metric -> metric.key().equals(key)).findFirst();
  }

  /** The name in task.yaml and in JSON. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String title() {
    return title;
  }

  public boolean needsProbabilities() {
    return this == ROC_AUC || this == LOG_LOSS;
  }

  public boolean lowerIsBetter() {
    return this == LOG_LOSS;
  }

  /** A value turned so that more is better. */
  public double merit(double value) {
    return lowerIsBetter() ? -value : value;
  }

  public boolean canBe(double value) {
    return switch (this) {
      case LOG_LOSS -> value >= 0;
      case MCC, COHEN_KAPPA -> Math.abs(value) <= 1;
      default -> value >= 0 && value <= 1;
    };
  }

  /** This metric, then those that a table shows beside any ranking. */
  public List<Metric> withUsualOthers() {
    return Stream.of(this, ACCURACY, MACRO_F1, WEIGHTED_F1).distinct().toList();
  }

  /** Whether a track with these classes has this metric for every run, as a function of labels. */
  public boolean isOfLabels(Classes classes) {
    return !needsProbabilities() && !(this == CHOSEN_F1 && classes.chosen().isEmpty());
  }

  /** Empty if the run gave no probabilities, or the track chose no classes, and this needs them. */
  public OptionalDouble of(Tally tally) {
    ProbabilityScores probabilities = tally.probabilities();
    if (isOfLabels(tally.matrix().classes())) {
      return OptionalDouble.of(of(tally.matrix().counts()));
    }
    return probabilities == null || !needsProbabilities()
        ? OptionalDouble.empty()
        : OptionalDouble.of(this == ROC_AUC ? probabilities.rocAuc() : probabilities.logLoss());
  }

  double of(ClassCounts counts) {
    List<Integer> all = counts.classes().scored();
    return switch (this) {
      case ACCURACY, MICRO_RECALL, WEIGHTED_RECALL -> ClassScores.pooled(counts).recall();
      case MICRO_PRECISION -> ClassScores.pooled(counts).precision();
      case MICRO_F1 -> ClassScores.pooled(counts).f1();
      case MACRO_PRECISION -> ClassScores.mean(counts, all, _ -> 1).precision();
      case MACRO_RECALL -> ClassScores.mean(counts, all, _ -> 1).recall();
      case MACRO_F1 -> ClassScores.mean(counts, all, _ -> 1).f1();
      case CHOSEN_F1 -> ClassScores.mean(counts, counts.classes().chosen(), _ -> 1).f1();
      case HARMONIC_F1 -> ClassScores.mean(counts, all, _ -> 1).harmonicMean();
      case WEIGHTED_PRECISION -> ClassScores.mean(counts, all, support -> support).precision();
      case WEIGHTED_F1 -> ClassScores.mean(counts, all, support -> support).f1();
      case BALANCED_ACCURACY -> ClassScores.mean(counts, all, Integer::signum).recall();
      case MCC -> Agreement.of(counts).matthews();
      case COHEN_KAPPA -> Agreement.of(counts).kappa();
      case ROC_AUC, LOG_LOSS -> throw new IllegalArgumentException(title + " needs probabilities");
    };
  }
}
