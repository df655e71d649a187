package org.holdout.scoring;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A dataset's classes in their published order, and the other names that people use for them. A
 * label is its position in this order everywhere past the file readers.
 */
public final class LabelSet {
  /** Stands for a name that matches no class, and for an item without a prediction. */
  public static final short NONE = -1;

  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("(?U)(?<=[\\p{L}\\p{M}\\p{N}])[\\s_-]+(?=[\\p{L}\\p{N}])");
  private static final Pattern OUTER_SPACE = Pattern.compile("(?U)^\\s+|(?<!\\s)\\s+$");
  private static final Pattern ZERO_FRACTION = Pattern.compile("^(-?\\d+)\\.0+$");

  private final List<String> names;
  private final Map<String, String> aliases;
  private final Map<String, Short> positions = new HashMap<>();
  private final Set<String> letters = new HashSet<>();

  /**
   * Makes a label set whose aliases map another name to one of {@code names}.
   *
   * @throws IllegalArgumentException if one spelling would mean two classes, or an alias none
   */
  public LabelSet(List<String> names, Map<String, String> aliases) {
    this.names = List.copyOf(names);
    this.aliases = Map.copyOf(aliases);
    for (int position = 0; position < names.size(); position++) {
      register(names.get(position), (short) position);
    }
    aliases.forEach((alias, name) -> {
      short position = indexOf(name);
      if (position == NONE) {
        throw new IllegalArgumentException(
            "The alias '%s' stands for '%s', which is not a label.".formatted(alias, name));
      }
      register(alias, position);
    });
  }

  public static LabelSet of(String... names) {
    return new LabelSet(List.of(names), Map.of());
  }

  private void register(String name, short position) {
    letters.add(lettersOf(name));
    Short earlier = positions.putIfAbsent(spelling(name), position);
    if (earlier != null && earlier != position) {
      throw new IllegalArgumentException(
          "'%s' and '%s' read as the same label.".formatted(name, names.get(earlier)));
    }
  }

  /**
   * The form in which names are compared: without case or outer spaces, with one separator between
   * words, and with {@code 1.0} as {@code 1}. A minus sign is not between words, so it stays.
   */
  public static String spelling(String name) {
    String text = OUTER_SPACE.matcher(folded(name)).replaceAll("");
    text = ZERO_FRACTION.matcher(text).replaceFirst("$1");
    return BETWEEN_WORDS.matcher(text).replaceAll("_");
  }

  /** The position of the class that this name or alias means, or {@link #NONE}. */
  public short indexOf(String name) {
    // Spelling leaves the letters alone, so they tell at little cost that a text is no label.
    return letters.contains(lettersOf(name)) ? positions.getOrDefault(spelling(name), NONE) : NONE;
  }

  private static String folded(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }

  private static String lettersOf(String name) {
    var kept = new StringBuilder();
    folded(name).codePoints().filter(Character::isLetter).forEach(kept::appendCodePoint);
    return kept.toString();
  }

  public String name(int position) {
    return names.get(position);
  }

  public List<String> names() {
    return names;
  }

  public Map<String, String> aliases() {
    return aliases;
  }

  public int size() {
    return names.size();
  }
}
