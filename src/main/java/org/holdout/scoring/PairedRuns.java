package org.holdout.scoring;

import java.util.Arrays;
import java.util.HashMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.rng.UniformRandomProvider;
import org.jspecify.annotations.Nullable;

/** Two runs on the same items, as the count of each combination of gold and two predictions. */
public final class PairedRuns {
  /**
   * The first run's figure minus the second's, and how sure that is.
   *
   * @param interval absent where it would be too narrow
   * @param pValue of a two-sided randomization test
   * @param mcnemar the p-value of McNemar's exact test, which is about accuracy
   * @param onlyFirstRight how many items the first got right and the second wrong
   */
  public record Comparison(
      double first,
      double second,
      @Nullable Interval interval,
      double pValue,
      double mcnemar,
      int onlyFirstRight,
      int onlySecondRight) {
    public double difference() {
      return first - second;
    }
  }

  /** Two sums of the same terms in another order can differ by this much. */
  private static final double TIE = 1e-12;

  /** Both have a cell for each combination, so that one set of counts fits either. */
  private final Cells first;

  private final Cells second;
  private final int[] counts;

  /** Of the items in {@code part} whose gold class is scored. */
  public PairedRuns(Classes classes, short[] gold, short[] one, short[] other, IntPredicate part) {
    int size = classes.labels().size();
    boolean[] scored = classes.mask();
    var joint = new TreeMap<Long, Integer>();
    for (int item = 0; item < gold.length; item++) {
      if (scored[gold[item]] && part.test(item)) {
        joint.merge(((long) gold[item] * size + one[item]) * size + other[item], 1, Integer::sum);
      }
    }
    counts = joint.values().stream().mapToInt(count -> count).toArray();
    int[] golds = joint.keySet().stream().mapToInt(cell -> (int) (cell / size / size)).toArray();
    first =
        new Cells(
            classes,
            golds,
            joint.keySet().stream().mapToInt(cell -> (int) (cell / size % size)).toArray());
    second =
        new Cells(
            classes,
            golds,
            joint.keySet().stream().mapToInt(cell -> (int) (cell % size)).toArray());
  }

  /** The metric is one of labels. */
  public Comparison compare(Metric metric, int resamples) {
    int onlyFirst = rightOnlyIn(first, second);
    int onlySecond = rightOnlyIn(second, first);
    return new Comparison(
        metric.of(first.counted(counts)),
        metric.of(second.counted(counts)),
        Interval.obstacle(first.counted(counts), metric).isEmpty()
            ? interval(metric, resamples)
            : null,
        pValue(metric, resamples),
        mcnemar(onlyFirst, onlySecond),
        onlyFirst,
        onlySecond);
  }

  /** Of the difference, whatever {@link Interval#obstacle} there is. */
  public Interval interval(Metric metric, int resamples) {
    var bootstrap = new Bootstrap(counts);
    double[] differences = new double[resamples];
    Arrays.setAll(differences, _ -> difference(metric, bootstrap.next()));
    return Interval.among(differences);
  }

  private double difference(Metric metric, int[] items) {
    return metric.of(first.counted(items)) - metric.of(second.counted(items));
  }

  /** Swaps each item's two predictions by the toss of a coin. Ties count, so equal runs give 1. */
  public double pValue(Metric metric, int resamples) {
    double observed = Math.abs(difference(metric, counts));
    UniformRandomProvider random = Draws.seeded();
    var byCount = new HashMap<Integer, Draws>();
    Draws[] swaps =
        Arrays.stream(counts)
            .mapToObj(coins -> byCount.computeIfAbsent(coins, _ -> Draws.heads(coins, random)))
            .toArray(Draws[]::new);
    // The first's cells and then the second's, for items that may go to either.
    var either =
        new Cells(
            first.classes(),
            ArrayUtils.addAll(first.gold(), second.gold()),
            ArrayUtils.addAll(first.prediction(), second.prediction()));
    int[] one = new int[2 * counts.length];
    int[] other = new int[one.length];
    int asFar = 0;
    for (int round = 0; round < resamples; round++) {
      for (int cell = 0; cell < counts.length; cell++) {
        int swapped = swaps[cell].next();
        one[cell] = counts[cell] - swapped;
        one[counts.length + cell] = swapped;
        other[cell] = swapped;
        other[counts.length + cell] = counts[cell] - swapped;
      }
      double difference = metric.of(either.counted(one)) - metric.of(either.counted(other));
      asFar += Math.abs(difference) >= observed - TIE ? 1 : 0;
    }
    return (asFar + 1.0) / (resamples + 1);
  }

  private int rightOnlyIn(Cells run, Cells other) {
    return IntStream.range(0, counts.length)
        .filter(cell ->
            run.prediction()[cell] == run.gold()[cell]
                && other.prediction()[cell] != run.gold()[cell])
        .map(cell -> counts[cell])
        .sum();
  }

  /** Twice the binomial tail, summed in logarithms because its first terms underflow. */
  private static double mcnemar(int onlyFirst, int onlySecond) {
    int differing = onlyFirst + onlySecond;
    double logTerm = differing * StrictMath.log(0.5);
    double tail = 0;
    for (int hits = 0; hits <= Math.min(onlyFirst, onlySecond); hits++) {
      tail += StrictMath.exp(logTerm);
      logTerm += StrictMath.log((differing - hits) / (hits + 1.0));
    }
    return Math.min(1, 2 * tail);
  }
}
