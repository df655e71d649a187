package org.holdout.scoring;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The two metrics that a confusion matrix cannot give. */
public record ProbabilityScores(double rocAuc, double logLoss) {
  /** scikit-learn's bound, without which one confident mistake would make the loss infinite. */
  private static final double LEAST = Math.ulp(1.0);

  /**
   * {@code probabilities} has a row for each item, with a cell for each of the dataset's labels.
   */
  static ProbabilityScores of(Classes classes, short[] gold, double[] probabilities, int[] items) {
    int width = classes.labels().size();
    double loss =
        IntStream.of(items)
            .mapToDouble(item ->
                -Math.log(Math.clamp(probabilities[item * width + gold[item]], LEAST, 1 - LEAST)))
            .average()
            .orElse(0);
    double auc =
        classes.scored().stream()
            .mapToDouble(label -> {
              var in = IntStream.of(items).filter(item -> gold[item] == label);
              var out = IntStream.of(items).filter(item -> gold[item] != label);
              return area(
                  in.mapToDouble(item -> probabilities[item * width + label]).toArray(),
                  out.mapToDouble(item -> probabilities[item * width + label]).toArray());
            })
            .filter(area -> !Double.isNaN(area))
            .average()
            .orElse(0.5);
    return new ProbabilityScores(auc, loss);
  }

  /** The share of pairs in which the class's own item is scored higher; NaN if there is no pair. */
  private static double area(double[] own, double[] others) {
    Arrays.sort(own);
    Arrays.sort(others);
    long halves = 0;
    int below = 0;
    int notAbove = 0;
    for (double score : own) {
      while (below < others.length && others[below] < score) {
        below++;
      }
      while (notAbove < others.length && others[notAbove] <= score) {
        notAbove++;
      }
      halves += below + notAbove;
    }
    return halves / (2.0 * own.length * others.length);
  }
}
