package org.holdout.scoring;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** How often each gold class got each prediction. It keeps the occupied cells only. */
public final class ConfusionMatrix {
  private final Cells cells;
  private final int[] items;
  private final ClassCounts counts;

  private ConfusionMatrix(Classes classes, int[] triples) {
    cells = new Cells(classes, everyThird(triples, 0), everyThird(triples, 1));
    items = everyThird(triples, 2);
    counts = cells.counted(items);
  }

  private static int[] everyThird(int[] triples, int from) {
    int[] values = new int[triples.length / 3];
    Arrays.setAll(values, cell -> triples[3 * cell + from]);
    return values;
  }

  /** Counts the items whose gold class is scored. Both arrays hold a label for each item. */
  public static ConfusionMatrix of(Classes classes, short[] gold, short[] predictions) {
    return of(classes, gold, predictions, _ -> true);
  }

  /** The same, for the items at the positions that {@code part} selects. */
  static ConfusionMatrix of(Classes classes, short[] gold, short[] predictions, IntPredicate part) {
    if (gold.length != predictions.length) {
      throw new IllegalArgumentException(
          "%d predictions for %d items".formatted(predictions.length, gold.length));
    }
    int size = classes.labels().size();
    int[] counts = new int[size * size];
    boolean[] scored = classes.mask();
    for (int item = 0; item < gold.length; item++) {
      if (scored[gold[item]] && part.test(item)) {
        counts[gold[item] * size + Objects.checkIndex(predictions[item], size)]++;
      }
    }
    return new ConfusionMatrix(
        classes,
        IntStream.range(0, counts.length)
            .filter(cell -> counts[cell] > 0)
            .flatMap(cell -> IntStream.of(cell / size, cell % size, counts[cell]))
            .toArray());
  }

  /** The inverse of {@link #cells}. */
  public static ConfusionMatrix ofCells(Classes classes, int[] cells) {
    return new ConfusionMatrix(classes, cells);
  }

  /** The occupied cells as triples of gold, prediction and count: the form that is stored. */
  public int[] cells() {
    return IntStream.range(0, items.length)
        .flatMap(cell -> IntStream.of(cells.gold()[cell], cells.prediction()[cell], items[cell]))
        .toArray();
  }

  /** How many items were scored. */
  public int items() {
    return Arrays.stream(items).sum();
  }

  /** The counts of one bootstrap resample after another, the same ones each time. */
  Supplier<ClassCounts> resamples() {
    var bootstrap = new Bootstrap(items);
    return () -> cells.counted(bootstrap.next());
  }

  /** Every cell, by gold and then by prediction. */
  int[][] dense() {
    int size = classes().labels().size();
    int[][] dense = new int[size][size];
    for (int cell = 0; cell < items.length; cell++) {
      dense[cells.gold()[cell]][cells.prediction()[cell]] = items[cell];
    }
    return dense;
  }

  Classes classes() {
    return cells.classes();
  }

  ClassCounts counts() {
    return counts;
  }

  /** Of one of the dataset's labels. */
  public double f1(int label) {
    return ClassScores.of(counts, label).f1();
  }
}
