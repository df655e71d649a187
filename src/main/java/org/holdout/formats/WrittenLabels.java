package org.holdout.formats;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;

/** Each item's label as written, kept as a number for each different spelling. */
final class WrittenLabels extends AbstractList<String> implements RandomAccess {
  private final List<String> spellings = new ArrayList<>();
  private final Map<String, Integer> codeOfSpelling = new HashMap<>();
  private int[] codes = new int[16];
  private int size;

  static WrittenLabels of(List<String> labels) {
    var written = new WrittenLabels();
    labels.forEach(label -> written.append(written.codeOf(label)));
    return written;
  }

  int codeOf(String label) {
    return codeOfSpelling.computeIfAbsent(
        label,
        _ -> {
          spellings.add(label);
          return spellings.size() - 1;
        });
  }

  void append(int code) {
    if (size == codes.length) {
      codes = Arrays.copyOf(codes, 2 * size);
    }
    codes[size++] = code;
  }

  /** By code. */
  List<String> spellings() {
    return spellings;
  }

  /** By code. */
  int[] counts() {
    int[] counts = new int[spellings.size()];
    for (int item = 0; item < size; item++) {
      counts[codes[item]]++;
    }
    return counts;
  }

  /** For each item, what {@code byCode} has for its spelling. */
  short[] translate(short[] byCode) {
    short[] translated = new short[size];
    for (int item = 0; item < size; item++) {
      translated[item] = byCode[codes[item]];
    }
    return translated;
  }

  @Override
  public String get(int item) {
    return spellings.get(codes[Objects.checkIndex(item, size)]);
  }

  @Override
  public int size() {
    return size;
  }
}
