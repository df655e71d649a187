package org.holdout.formats;

import static java.util.stream.Collectors.joining;

import java.util.regex.Pattern;

/** The columns that give the language of each token of a code-mixed text. */
final class LanguageTags {
  /** The tags alone, between spaces. */
  static final String LISTED = "language_tags";

  /** The text again, with a slash or backslash and a tag after each word, as in SAIL 2017. */
  private static final String INLINE = "lang_tagged_text";

  private static final Pattern TAG = Pattern.compile("[\\\\/]([A-Za-z][\\w+-]{0,15})(?!\\S)");

  private LanguageTags() {}

  static boolean areIn(Column column) {
    return column.name().equalsIgnoreCase(LISTED) || column.name().equalsIgnoreCase(INLINE);
  }

  static String of(Row row, Column column) {
    String value = row.value(column.position());
    return column.name().equalsIgnoreCase(LISTED)
        ? value
        : TAG.matcher(value).results().map(tag -> tag.group(1)).collect(joining(" "));
  }
}
