package org.holdout.scoring;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.commons.rng.UniformRandomProvider;

/**
 * Scores many runs on the same resamples of the items. Among many runs nearly every item is a cell
 * of its own, so items are drawn. A batch of resamples is added up side by side, which vectorizes.
 */
final class SharedResamples {
  /** Bounds a batch's table to 16 MB, where the items allow that. */
  private static final int MOST_WEIGHTS = 4 << 20;

  private final Classes classes;
  private final short[] gold;
  private final int[] items;

  SharedResamples(Classes classes, short[] gold, IntPredicate part) {
    this.classes = classes;
    this.gold = gold;
    items = classes.itemsIn(gold, part);
  }

  /** By run, and then by resample. */
  double[][] figures(List<short[]> runs, Metric metric, int resamples) {
    double[][] figures = new double[runs.size()][resamples];
    UniformRandomProvider random = Draws.seeded();
    int batch = Math.clamp(MOST_WEIGHTS / items.length, 1, Math.min(resamples, 250));
    // How often each resample of the batch drew each item.
    int[] weights = new int[items.length * batch];
    for (int done = 0; done < resamples; done += batch) {
      Arrays.fill(weights, 0);
      for (int round = 0; round < batch; round++) {
        for (int draw = 0; draw < items.length; draw++) {
          weights[random.nextInt(items.length) * batch + round]++;
        }
      }
      int[][] support = sums(gold, weights, batch)[1];
      for (int run = 0; run < runs.size(); run++) {
        int[][][] sums = sums(runs.get(run), weights, batch);
        for (int round = 0; round < Math.min(batch, resamples - done); round++) {
          figures[run][done + round] = metric.of(counts(sums[0], sums[1], support, round));
        }
      }
    }
    return figures;
  }

  /** The weights of the wrong and then of the right predictions, by label and resample. */
  private int[][][] sums(short[] run, int[] weights, int batch) {
    int[][][] sums = new int[2][classes.labels().size()][batch];
    for (int at = 0; at < items.length; at++) {
      short label = run[items[at]];
      int[] sum = sums[label == gold[items[at]] ? 1 : 0][label];
      int from = at * batch;
      for (int round = 0; round < sum.length; round++) {
        sum[round] += weights[from + round];
      }
    }
    return sums;
  }

  private ClassCounts counts(int[][] wrong, int[][] right, int[][] support, int round) {
    var counts =
        new ClassCounts(
            classes, new int[right.length], new int[right.length], new int[right.length]);
    for (int label = 0; label < right.length; label++) {
      counts.correct()[label] = right[label][round];
      counts.support()[label] = support[label][round];
      counts.predicted()[label] = right[label][round] + wrong[label][round];
    }
    return counts;
  }
}
