package org.holdout.scoring;

import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Tells whether labels can be read off row order or ids.
 *
 * <p>The items are lined up in several ways: as published, and sorted by id from the front, from
 * the back and as numbers. Along each line-up, guessers label each item from the items before it
 * alone, so every guess is on held-out data. Sorted blocks, id ranges, prefixes and suffixes all
 * become runs in some line-up, and a cycle is a run at a fixed step.
 */
public final class OrderLeak {
  private static final double MARGIN = 0.05;
  private static final double SIGNIFICANCE = 0.001;
  private static final int LONGEST_CYCLE = 24;

  /** How many earlier items vote. One finds short runs; many find blocks that only lean one way. */
  private static final int[] WINDOWS = {1, 7, 31, 255};

  private static final int LINE_UPS = 4;

  /** The hit rate on this many items is within half a point of that on all. */
  private static final int SAMPLE = 100_000;

  /** How many steps long the stretches are in which a longer line-up is sampled. */
  private static final int STRETCH = 64;

  private final short[] labels;
  private final int step;
  private final int[] support;

  private OrderLeak(short[] lineUp, int step, int classes) {
    this.labels = sample(lineUp, STRETCH * step);
    this.step = step;
    support = new int[classes];
    for (short label : labels) {
      support[label]++;
    }
  }

  /**
   * Evenly spaced stretches keep runs, and cycles in their phase, which single items would not. No
   * label has a say in what is taken, so a random order stays a random order.
   */
  private static short[] sample(short[] lineUp, int stretch) {
    long spacing = (long) stretch * Math.max(1, lineUp.length / SAMPLE);
    var taken = ShortBuffer.allocate((int) Math.ceilDiv(lineUp.length, spacing) * stretch);
    for (long start = 0; start < lineUp.length; start += spacing) {
      taken.put(lineUp, (int) start, (int) Math.min(stretch, lineUp.length - start));
    }
    return Arrays.copyOf(taken.array(), taken.position());
  }

  /** Whether some guesser beats the majority class by 5 points, and hardly by luck. */
  public static boolean givesAway(List<String> ids, short[] gold) {
    if (showsIn(gold)) {
      return true;
    }
    var items = new ArrayList<Item>();
    for (int item = 0; item < gold.length; item++) {
      items.add(new Item(ids.get(item), gold[item]));
    }
    // Sorting is stable, so by length after alphabetically is as numbers.
    for (Comparator<Item> order :
        List.of(
            Comparator.comparing(Item::id),
            Comparator.<Item>comparingInt(item -> item.id().length()),
            (Comparator<Item>) Item::compareFromBack)) {
      items.sort(order);
      short[] labels = new short[gold.length];
      for (int i = 0; i < labels.length; i++) {
        labels[i] = items.get(i).label();
      }
      if (!Arrays.equals(labels, gold) && showsIn(labels)) {
        return true;
      }
    }
    return false;
  }

  private record Item(String id, short label) {
    int compareFromBack(Item other) {
      int i = id.length();
      int j = other.id.length();
      while (i > 0 && j > 0) {
        int difference = id.charAt(--i) - other.id.charAt(--j);
        if (difference != 0) {
          return difference;
        }
      }
      return i - j;
    }
  }

  private static boolean showsIn(short[] labels) {
    int classes = IntStream.range(0, labels.length).map(item -> labels[item]).max().orElse(0) + 1;
    // With many classes, a cycle through them all is as natural as a short one.
    int[] steps =
        IntStream.concat(IntStream.rangeClosed(1, LONGEST_CYCLE), IntStream.of(classes))
            .distinct()
            .toArray();
    double threshold = Math.log((double) LINE_UPS * steps.length * WINDOWS.length / SIGNIFICANCE);
    return Arrays.stream(steps)
        .mapToObj(step -> new OrderLeak(labels, step, classes))
        .anyMatch(
            leak -> Arrays.stream(WINDOWS).anyMatch(window -> leak.beatsChance(window, threshold)));
  }

  /**
   * Guesses each label as the leader among the {@code window} before it, {@code step} apart.
   *
   * <p>In a random order, a guess is right with its class's share of the items not yet visited.
   * Those chances bound the number of hits as independent trials would (Chernoff's bound holds for
   * martingales), and the threshold allows for all the guessers that are tried.
   */
  private boolean beatsChance(int window, double threshold) {
    int[] unseen = support.clone();
    int left = labels.length;
    int hits = 0;
    int guesses = 0;
    double expected = 0;
    for (int start = 0; start < step && start < labels.length; start++) {
      int[] votes = new int[support.length];
      int leader = labels[start];
      for (int i = start; i < labels.length; i += step) {
        short label = labels[i];
        if (i > start) {
          guesses++;
          hits += label == leader ? 1 : 0;
          expected += (double) unseen[leader] / left;
        }
        unseen[label]--;
        left--;
        votes[label]++;
        if (i - (long) window * step >= 0) {
          votes[labels[i - window * step]]--;
        }
        leader = votes[label] >= votes[leader] ? label : leader;
      }
    }
    double majority = (double) Arrays.stream(support).max().orElseThrow() / labels.length;
    return hits >= (majority + MARGIN) * guesses
        && hits > expected
        && surprise(hits, expected) + surprise(guesses - hits, guesses - expected) > threshold;
  }

  private static double surprise(int seen, double expected) {
    return seen == 0 ? 0 : seen * Math.log(seen / expected);
  }
}
