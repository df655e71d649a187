package org.holdout.scoring;

import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** All that holding a run against the gold yields. Every metric is read from this. */
public record Tally(ConfusionMatrix matrix, @Nullable ProbabilityScores probabilities) {
  /**
   * Tallies the items in {@code part} whose gold class is scored.
   *
   * @param probabilities if the run gave them: for each item, one for each of the dataset's labels
   */
  public static Tally of(
      Classes classes,
      short[] gold,
      short[] predictions,
      double @Nullable [] probabilities,
      IntPredicate part) {
    var matrix = ConfusionMatrix.of(classes, gold, predictions, part);
    if (probabilities == null) {
      return new Tally(matrix, null);
    }
    return new Tally(
        matrix, ProbabilityScores.of(classes, gold, probabilities, classes.itemsIn(gold, part)));
  }
}
