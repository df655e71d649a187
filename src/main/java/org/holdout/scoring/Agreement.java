package org.holdout.scoring;

/**
 * The sums behind the two metrics that correct for chance. They fit a long exactly, so the
 * subtractions lose nothing.
 *
 * @param chance the sum over classes of support times predictions
 */
record Agreement(
    long items, long correct, long chance, long supportSquares, long predictedSquares) {
  static Agreement of(ClassCounts counts) {
    long items = 0;
    long correct = 0;
    long chance = 0;
    long supportSquares = 0;
    long predictedSquares = 0;
    for (int label = 0; label < counts.classes().labels().size(); label++) {
      long support = counts.support(label);
      long predicted = counts.predicted(label);
      items += support;
      correct += counts.correct(label);
      chance += support * predicted;
      supportSquares += support * support;
      predictedSquares += predicted * predicted;
    }
    return new Agreement(items, correct, chance, supportSquares, predictedSquares);
  }

  double matthews() {
    double spread =
        (double) (items * items - supportSquares) * (double) (items * items - predictedSquares);
    return ClassScores.ratio((double) (correct * items - chance), Math.sqrt(spread));
  }

  double kappa() {
    return ClassScores.ratio(
        (double) (correct * items - chance), (double) (items * items - chance));
  }
}
