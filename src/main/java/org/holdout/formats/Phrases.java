package org.holdout.formats;

import java.util.List;
import org.holdout.protocol.Limits;

/** The small pieces of English that refusals and receipts share. */
final class Phrases {
  private static final int QUOTED_LENGTH = 60;
  private static final int LISTED = 8;

  private Phrases() {}

  /** A user's text, made short and safe to print on a terminal or a page. */
  static String quote(String text) {
    var quoted = new StringBuilder("'");
    text.codePoints()
        .limit(QUOTED_LENGTH)
        .map(c ->
            switch (Character.getType(c)) {
              case Character.CONTROL, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                  ' ';
              case Character.SURROGATE, Character.FORMAT -> '\uFFFD';
              default -> c;
            })
        .forEach(quoted::appendCodePoint);
    return quoted + (text.codePointCount(0, text.length()) > QUOTED_LENGTH ? "...'" : "'");
  }

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** "a, b and c", cut short if it is long. */
  static String list(List<String> parts) {
    if (parts.size() > LISTED) {
      return String.join(", ", parts.subList(0, LISTED))
          + " and %d more".formatted(parts.size() - LISTED);
    }
    return parts.size() < 2
        ? String.join("", parts)
        : String.join(", ", parts.subList(0, parts.size() - 1)) + " and " + parts.getLast();
  }

  static String quoteAll(List<String> texts) {
    return list(texts.stream().map(Phrases::quote).toList());
  }

  static String size(long bytes) {
    return bytes % Limits.MB == 0 ? bytes / Limits.MB + " MB" : count(bytes, "byte");
  }
}
