package org.holdout.scoring;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** One class against the rest: both rates at a falling threshold, from (0, 0) to (1, 1). */
public record RocCurve(String label, List<Point> points) {
  /** The shares of the other items and of the class's own that lie above a threshold. */
  public record Point(double falsePositives, double truePositives) {}

  /**
   * One for each scored class that has some of the items but not all.
   *
   * @param step the fewest items between two points. Equal probabilities are never parted.
   */
  public static List<RocCurve> of(
      Classes classes, short[] gold, double[] probabilities, int[] items, int step) {
    int width = classes.labels().size();
    var curves = new ArrayList<RocCurve>();
    for (int label : classes.scored()) {
      IntToDoubleFunction probability = item -> probabilities[item * width + label];
      double[] all = IntStream.of(items).mapToDouble(probability).sorted().toArray();
      double[] own =
          IntStream.of(items)
              .filter(item -> gold[item] == label)
              .mapToDouble(probability)
              .sorted()
              .toArray();
      if (own.length > 0 && own.length < all.length) {
        curves.add(new RocCurve(classes.labels().name(label), points(all, own, step)));
      }
    }
    return curves;
  }

  private static List<Point> points(double[] all, double[] own, int step) {
    var points = new ArrayList<>(List.of(new Point(0, 0)));
    int last = 0;
    int hits = 0;
    for (int above = 1; above <= all.length - step; above++) {
      double threshold = all[all.length - above];
      if (above - last >= step && all[all.length - above - 1] < threshold) {
        while (hits < own.length && own[own.length - 1 - hits] >= threshold) {
          hits++;
        }
        points.add(
            new Point(
                (double) (above - hits) / (all.length - own.length), (double) hits / own.length));
        last = above;
      }
    }
    points.add(new Point(1, 1));
    return points;
  }
}
