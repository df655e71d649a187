package org.holdout.scoring;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one run, as fractions. A reader who may see only some of them gets fewer metrics
 * and no detail.
 */
public record Scores(Map<Metric, Double> metrics, @Nullable Detail detail) {
  /** How many decimals tables print. */
  public static final int DECIMALS = 4;

  public static final Scores NONE = new Scores(Map.of(), null);

  /** The figures that give the gold away to anyone who can ask for them often enough. */
  public record Detail(Map<String, ClassScores> perClass, @Nullable Confusion confusionMatrix) {}

  /** {@code counts} has a row for each gold class and a column for each predicted one. */
  public record Confusion(List<String> gold, List<String> predicted, List<List<Integer>> counts) {}

  /** Every metric, with the per-class figures and the confusion matrix. */
  public static Scores of(ConfusionMatrix matrix) {
    return of(new Tally(matrix, null));
  }

  public static Scores of(Tally tally) {
    return detailed(tally, confusion(tally.matrix()));
  }

  /** For lists of many runs, where a thousand classes would make each matrix a million cells. */
  public static Scores ofWithoutMatrix(Tally tally) {
    return detailed(tally, null);
  }

  private static Scores detailed(Tally tally, @Nullable Confusion confusion) {
    ConfusionMatrix matrix = tally.matrix();
    Classes classes = matrix.classes();
    var perClass = new LinkedHashMap<String, ClassScores>();
    for (int label : classes.scored()) {
      perClass.put(classes.labels().name(label), ClassScores.of(matrix.counts(), label));
    }
    return new Scores(
        of(tally, List.of(Metric.values())).metrics(), new Detail(perClass, confusion));
  }

  /** Only these metrics, without detail. */
  public static Scores of(Tally tally, Collection<Metric> wanted) {
    var metrics = new EnumMap<Metric, Double>(Metric.class);
    wanted.forEach(metric -> metric.of(tally).ifPresent(value -> metrics.put(metric, value)));
    return new Scores(metrics, null);
  }

  private static Confusion confusion(ConfusionMatrix matrix) {
    Classes classes = matrix.classes();
    var columns = new ArrayList<>(classes.scored());
    boolean[] scored = classes.mask();
    for (int label = 0; label < scored.length; label++) {
      if (!scored[label] && matrix.counts().predicted(label) > 0) {
        columns.add(label);
      }
    }
    int[][] counts = matrix.dense();
    return new Confusion(
        classes.names(),
        columns.stream().map(classes.labels()::name).toList(),
        classes.scored().stream()
            .map(gold -> columns.stream().map(column -> counts[gold][column]).toList())
            .toList());
  }

  /** A metric as tables print it; empty if it is not among these. */
  public String printed(Metric metric, int decimals) {
    Double value = metrics.get(metric);
    return value == null ? "" : printed(value, decimals);
  }

  public static String printed(double fraction, int decimals) {
    return String.format(Locale.ROOT, "%." + decimals + "f", fraction);
  }

  /** The metrics alone, rounded to this many decimals. */
  public Scores rounded(int decimals) {
    var rounded = new EnumMap<Metric, Double>(Metric.class);
    metrics.forEach((metric, value) ->
        rounded.put(
            metric,
            BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_UP).doubleValue()));
    return new Scores(rounded, null);
  }
}
