package org.holdout.scoring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The ranks that a run could have on other samples of such items, among those it was compared with.
 */
public record RankRange(int best, int worst) {
  public static final int RESAMPLES = 2_000;

  /**
   * Ranges that all hold at once with 95% confidence. One run beats another if their difference, in
   * standard errors, exceeds the largest error of any pair in 95% of the resamples.
   *
   * @param runs a label for each item, of which those in {@code part} with a scored class count
   * @return one for each run, or none where an interval would have an obstacle
   */
  public static List<RankRange> among(
      Classes classes,
      short[] gold,
      List<short[]> runs,
      IntPredicate part,
      Metric metric,
      int resamples) {
    List<ClassCounts> observed =
        runs.stream().map(run -> ConfusionMatrix.of(classes, gold, run, part).counts()).toList();
    if (runs.isEmpty() || Interval.obstacle(observed.getFirst(), metric).isPresent()) {
      return List.of();
    }
    double[] figures = observed.stream().mapToDouble(metric::of).toArray();
    double[][] resampled =
        new SharedResamples(classes, gold, part).figures(runs, metric, resamples);
    double[][] errors = new double[runs.size()][runs.size()];
    double[] largest = new double[resamples];
    for (int one = 0; one < runs.size(); one++) {
      for (int other = 0; other < one; other++) {
        double error =
            note(resampled[one], resampled[other], figures[one] - figures[other], largest);
        errors[one][other] = error;
        errors[other][one] = error;
      }
    }
    Arrays.sort(largest);
    double critical = largest[(int) Math.ceil(0.95 * resamples) - 1];
    var ranges = new ArrayList<RankRange>();
    for (int one = 0; one < runs.size(); one++) {
      int above = 0;
      int below = 0;
      for (int other = 0; other < runs.size(); other++) {
        double margin = critical * errors[one][other] + Ranking.ARITHMETIC_NOISE;
        above += figures[other] - figures[one] > margin ? 1 : 0;
        below += figures[one] - figures[other] > margin ? 1 : 0;
      }
      ranges.add(new RankRange(1 + above, runs.size() - below));
    }
    return ranges;
  }

  /** Returns a pair's standard error, and raises each resample's largest error to this pair's. */
  private static double note(double[] one, double[] other, double difference, double[] largest) {
    double squares = 0;
    for (int round = 0; round < one.length; round++) {
      double off = one[round] - other[round] - difference;
      squares += off * off;
    }
    double error = Math.sqrt(squares / one.length);
    for (int round = 0; round < one.length && error > Ranking.ARITHMETIC_NOISE; round++) {
      largest[round] =
          Math.max(largest[round], Math.abs(one[round] - other[round] - difference) / error);
    }
    return error;
  }

  public boolean couldBeFirst() {
    return best == 1;
  }
}
