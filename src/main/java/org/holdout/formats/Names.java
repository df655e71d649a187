package org.holdout.formats;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** What the names of columns, and of a bundle's files, tasks and phases, say. */
final class Names {
  /** The part of a dataset that a name speaks of. */
  enum Part {
    TRAIN("train|training"),
    DEV("dev|devel|development|val|valid|validation|practice|trial|feedback"),
    TEST("test|testing|eval|evaluation|final");

    private final String words;

    Part(String words) {
      this.words = words;
    }
  }

  private static final int LONGEST_SLUG = 40;
  private static final Pattern WORD_BREAK =
      Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})");

  private Names() {}

  static List<String> words(String name) {
    return WORD_BREAK
        .splitAsStream(name)
        .filter(word -> !word.isEmpty())
        .map(word -> word.toLowerCase(Locale.ROOT))
        .toList();
  }

  /** The last that is named, since a file's own name says more than its folder's. */
  static Optional<Part> part(String name) {
    return words(name).reversed().stream()
        .flatMap(word -> Arrays.stream(Part.values()).filter(part -> word.matches(part.words)))
        .findFirst();
  }

  /** "Tamil" of "Tamil (development phase)". */
  static String subject(String name) {
    return Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+")
        .splitAsStream(name)
        .filter(word ->
            !word.isEmpty() && part(word).isEmpty() && !word.matches("(?i)phase|post|set|data"))
        .collect(Collectors.joining(" "));
  }

  /** A slug that is not yet {@code taken}, and then is. */
  static String slug(String name, String standard, Set<String> taken) {
    String letters =
        Normalizer.normalize(name, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT);
    String plain =
        StringUtils.strip(
            StringUtils.left(letters.replaceAll("[^a-z0-9]+", "-"), LONGEST_SLUG), "-");
    String stem = plain.isEmpty() ? standard : plain;
    String slug = stem;
    for (int number = 2; !taken.add(slug); number++) {
      slug = stem + "-" + number;
    }
    return slug;
  }
}
