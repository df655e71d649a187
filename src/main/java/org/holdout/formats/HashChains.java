package org.holdout.formats;

import java.util.Arrays;

/** Finds the items that have a 64-bit key, in their order, with no object for any of them. */
final class HashChains {
  static final int NONE = -1;

  /** Odd and without a pattern, so that a product's top bits depend on all of the other factor. */
  static final long SCATTER = 0x9E3779B97F4A7C15L;

  private final Longs keys;
  private final int[] slots;
  private final int[] next;

  HashChains(Longs keys) {
    this.keys = keys;
    slots = new int[Math.max(2, Integer.highestOneBit(keys.size() + keys.size() / 2) * 2)];
    next = new int[keys.size()];
    Arrays.fill(slots, NONE);
    for (int item = keys.size() - 1; item >= 0; item--) {
      int slot = slot(keys.get(item));
      next[item] = slots[slot];
      slots[slot] = item;
    }
  }

  private int slot(long key) {
    int slot = (int) ((key * SCATTER) >>> 33) & (slots.length - 1);
    while (slots[slot] != NONE && keys.get(slots[slot]) != key) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  /** The first item with this key, or {@link #NONE}. */
  int first(long key) {
    return slots[slot(key)];
  }

  /** The next item with the same key as this one, or {@link #NONE}. */
  int next(int item) {
    return next[item];
  }
}
