package org.holdout.formats;

/**
 * Two 64-bit hashes, by which texts are compared without keeping them.
 *
 * @param exact of everything but white space, which no two programs write back alike
 * @param loose of the lower-cased letters and digits, which survive the usual cleaning
 */
record Fingerprint(long exact, long loose) {
  enum Kind {
    EXACT,
    LOOSE
  }

  /** Of a text with nothing in it that counts. */
  static final long EMPTY = 0;

  private static final int SPACE = -2;
  private static final int PUNCTUATION = -1;

  /** {@link #classify} for each char met so far, else 0. Racing threads write the same values. */
  private static final int[] CLASSES = new int[Character.MAX_VALUE + 1];

  static Fingerprint of(String written) {
    char[] text = CsvExport.restore(written).toCharArray();
    long exact = EMPTY;
    long loose = EMPTY;
    for (int i = 0; i < text.length; i++) {
      char c = text[i];
      int letter = CLASSES[c];
      if (letter == 0) {
        letter = classify(text, i);
      }
      exact = step(exact, c + 1, (SPACE - letter) >> 31);
      loose = step(loose, letter, -letter >> 31);
    }
    return new Fingerprint(exact, loose);
  }

  /** Takes in the value if the mask is all ones. A branch here would be mispredicted every word. */
  private static long step(long hash, int value, long mask) {
    return hash * (((HashChains.SCATTER - 1) & mask) + 1) + (value & mask);
  }

  /** A letter or digit in lower case, or what else it is. A pair's second half counts for none. */
  private static int classify(char[] text, int at) {
    int c = Character.codePointAt(text, at);
    int other = Cells.isSpace(c) ? SPACE : PUNCTUATION;
    int letter = Character.isLetterOrDigit(c) ? Character.toLowerCase(c) : other;
    if (!Character.isHighSurrogate(text[at])) {
      CLASSES[c] = letter;
    }
    return letter;
  }
}
