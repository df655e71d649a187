package org.holdout.corpus;

import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** One way of dividing a split's items into a few groups, by their texts alone. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a list would box every item.
public record Slicing(String title, List<String> groups, byte[] groupOfItem) {
  /** {@code tags} and {@code train} are given where the data has them. */
  public static List<Slicing> of(
      List<String> texts, @Nullable List<String> tags, @Nullable Set<String> train) {
    var all = new ArrayList<Slicing>();
    all.add(
        by(
            "Length",
            List.of("Up to 5 words", "6 to 10 words", "11 to 20 words", "Over 20 words"),
            texts,
            text -> step(new StringTokenizer(text).countTokens(), 5, 10, 20)));
    all.add(
        by("Script", List.of("No letters", "Latin", "Native", "Mixed"), texts, Slicing::script));
    if (tags != null) {
      all.add(
          by(
              "Code-mixing index",
              List.of("0, one language", "Up to 15", "15 to 30", "Over 30"),
              tags,
              each -> step(CodeMixing.index(each), 0, 15, 30)));
    }
    if (train != null) {
      all.add(
          by(
              "Text",
              List.of("Seen in train", "Not seen in train"),
              texts,
              text -> train.contains(text.strip()) ? 0 : 1));
    }
    return all;
  }

  private static Slicing by(
      String title, List<String> groups, List<String> values, ToIntFunction<String> group) {
    byte[] groupOfItem = new byte[values.size()];
    for (int item = 0; item < groupOfItem.length; item++) {
      groupOfItem[item] = (byte) group.applyAsInt(values.get(item));
    }
    return new Slicing(title, groups, groupOfItem);
  }

  private static int step(double value, int first, int second, int third) {
    return value <= first ? 0 : value <= second ? 1 : value <= third ? 2 : 3;
  }

  /**
   * A bit for Latin letters, and one for those of any other script. Handles and addresses do not
   * count.
   */
  private static int script(String text) {
    return Vocabulary.NOT_WORDS
        .matcher(text)
        .replaceAll("")
        .codePoints()
        .filter(Character::isLetter)
        .map(letter ->
            letter < 128
                ? 1
                : switch (UnicodeScript.of(letter)) {
                  case LATIN -> 1;
                  case COMMON, INHERITED -> 0;
                  default -> 2;
                })
        .reduce(0, (bits, bit) -> bits | bit);
  }
}
