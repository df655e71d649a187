package org.holdout.scoring;

/** The gold class and the prediction that each cell of a table stands for. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Cells(Classes classes, int[] gold, int[] prediction) {
  /** With this many items in each cell. */
  ClassCounts counted(int[] items) {
    int size = classes.labels().size();
    int[] correct = new int[size];
    int[] support = new int[size];
    int[] predicted = new int[size];
    for (int cell = 0; cell < items.length; cell++) {
      support[gold[cell]] += items[cell];
      predicted[prediction[cell]] += items[cell];
      if (gold[cell] == prediction[cell]) {
        correct[gold[cell]] += items[cell];
      }
    }
    return new ClassCounts(classes, correct, support, predicted);
  }
}
