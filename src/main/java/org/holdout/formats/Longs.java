package org.holdout.formats;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A number for each row. It grows by the page, so millions of them are never copied. */
final class Longs {
  private static final int PAGE = 1 << 12;

  private long[][] pages = new long[1][];
  private int size;

  static Longs of(LongStream values) {
    var longs = new Longs();
    values.forEachOrdered(longs::add);
    return longs;
  }

  void add(long value) {
    int page = size / PAGE;
    if (size % PAGE == 0) {
      pages = page < pages.length ? pages : Arrays.copyOf(pages, 2 * page);
      pages[page] = new long[PAGE];
    }
    pages[page][size++ % PAGE] = value;
  }

  long get(int position) {
    return pages[position / PAGE][position % PAGE];
  }

  int size() {
    return size;
  }

  long[] toArray() {
    return IntStream.range(0, size).mapToLong(this::get).toArray();
  }
}
