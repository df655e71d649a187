package org.holdout.corpus;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * Decides which groups of items may have a figure of their own. Figures can be added and
 * subtracted, so a group must differ by many items from every sum of those in one earlier slicing.
 */
public final class Disclosure {
  /** With fewer, a figure says too much about each. */
  public static final int FEWEST_ITEMS = 30;

  private final int items;

  /** For each slicing so far, every union of its shown groups. */
  private final List<BitSet> known = new ArrayList<>();

  private final List<BitSet> unions = new ArrayList<>(List.of(new BitSet()));

  /** The figure for all of this many items is known. Groups hold positions among them. */
  public Disclosure(int items) {
    this.items = items;
  }

  /** Whether this group of the current slicing may be shown. If so, it is taken to be. */
  public boolean admits(BitSet group) {
    List<BitSet> added = unions.stream().map(union -> or(union, group)).toList();
    for (BitSet union : added) {
      if (Stream.concat(known.stream(), Stream.of(new BitSet()))
          .anyMatch(other -> differByFew(union, other))) {
        return false;
      }
    }
    unions.addAll(added);
    return true;
  }

  public void nextSlicing() {
    known.addAll(unions);
    unions.subList(1, unions.size()).clear();
  }

  /** Also where one is nearly the rest of the other. */
  private boolean differByFew(BitSet one, BitSet other) {
    var difference = (BitSet) one.clone();
    difference.xor(other);
    int few = Math.min(difference.cardinality(), items - difference.cardinality());
    return few > 0 && few < FEWEST_ITEMS;
  }

  private static BitSet or(BitSet one, BitSet other) {
    var union = (BitSet) one.clone();
    union.or(other);
    return union;
  }
}
