package org.holdout.formats;

/**
 * When two splits count as holding the same items, for an import and for what is proposed to it.
 */
public final class SharedItems {
  public static final int FEWEST_TELLING = 3;

  /** Real splits repeat some texts by accident: up to 8% in the published Dravidian sets. */
  private static final double MOST_BY_ACCIDENT = 0.25;

  private SharedItems() {}

  public static boolean areMany(long shared, int oneSize, int otherSize) {
    return shared >= FEWEST_TELLING && shared > MOST_BY_ACCIDENT * Math.min(oneSize, otherSize);
  }

  /** A text's letters and digits, since one copy is often a cleaned one. */
  public static String loose(String text) {
    var loose = new StringBuilder(text.length());
    text.codePoints()
        .filter(c -> Character.isAlphabetic(c) || Character.isDigit(c))
        .map(Character::toLowerCase)
        .forEach(loose::appendCodePoint);
    return loose.isEmpty() ? text.strip() : loose.toString();
  }
}
