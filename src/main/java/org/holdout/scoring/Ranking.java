package org.holdout.scoring;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Orders entries by their unrounded scores. */
public final class Ranking {
  /**
   * Equal averages can differ in their last bits, because their terms were added in another order.
   * One item in five million moves a score a hundred thousand times further than this.
   */
  static final double ARITHMETIC_NOISE = 1e-13;

  /** {@code rank} is that which the entry has, or would have if it took one. */
  public record Place<T>(T entry, int rank) {}

  private Ranking() {}

  /** Best first. Equal scores share a rank, and the next one skips as many as took it. */
  public static <T> List<Place<T>> places(
      List<T> entries, ToDoubleFunction<T> score, Predicate<T> takesRank) {
    var places = new ArrayList<Place<T>>();
    int above = 0;
    for (List<T> tie : ties(entries, score)) {
      int rank = above + 1;
      for (T entry : tie) {
        places.add(new Place<>(entry, rank));
        above += takesRank.test(entry) ? 1 : 0;
      }
    }
    return places;
  }

  /** The entries in groups of equal score, best first. A group keeps the order of the input. */
  static <T> List<List<T>> ties(List<T> entries, ToDoubleFunction<T> score) {
    double[] scores = entries.stream().mapToDouble(score).toArray();
    var order = new ArrayList<Integer>();
    for (int i = 0; i < scores.length; i++) {
      order.add(i);
    }
    order.sort(Comparator.comparingDouble(i -> -scores[i]));
    var groups = new ArrayList<List<T>>();
    int start = 0;
    for (int end = 1; end <= order.size(); end++) {
      if (end == order.size()
          || scores[order.get(start)] - scores[order.get(end)] > ARITHMETIC_NOISE) {
        groups.add(order.subList(start, end).stream().sorted().map(entries::get).toList());
        start = end;
      }
    }
    return groups;
  }
}
