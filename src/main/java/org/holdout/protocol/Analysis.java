package org.holdout.protocol;

import java.util.List;
import org.holdout.scoring.Interval;
import org.holdout.scoring.RocCurve;
import org.jspecify.annotations.Nullable;

/**
 * Where a run is good and where it is not, on the items that decide the ranking.
 *
 * @param withheld how many slices are left out because they would give single hidden items away
 * @param curves empty unless the run gave probabilities
 * @param mistakesShown whether this caller can list the items that it got wrong
 */
public record Analysis(
    List<Slice> slices, int withheld, List<RocCurve> curves, boolean mistakesShown) {
  /** {@code score} is the track's metric, where the slice has enough of each class. */
  public record Slice(
      String by,
      String group,
      int items,
      double accuracy,
      @Nullable Interval interval,
      @Nullable Double score) {}

  /** One page of the items that a run got wrong, out of {@code total}. */
  public record Mistakes(int total, int pages, List<Mistake> items) {}

  /** {@code confidence} is the probability that the run gave its prediction. */
  public record Mistake(
      String id, String text, String label, String predicted, @Nullable Double confidence) {}
}
