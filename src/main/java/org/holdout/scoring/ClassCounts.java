package org.holdout.scoring;

/**
 * For each of the dataset's labels: the items that were got right, that have it, and that were
 * given it. Every metric of labels is a function of these.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and made for each resample.
record ClassCounts(Classes classes, int[] correct, int[] support, int[] predicted) {
  int correct(int label) {
    return correct[label];
  }

  int support(int label) {
    return support[label];
  }

  int predicted(int label) {
    return predicted[label];
  }
}
