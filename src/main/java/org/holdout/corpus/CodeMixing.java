package org.holdout.corpus;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.holdout.protocol.Profile;

/** How much texts mix languages, from their tokens' language tags. */
final class CodeMixing {
  /** The tags that the SentiMix, SAIL and LinCE sets give to tokens of no one language. */
  private static final Set<String> NO_LANGUAGE =
      Set.of(
          "",
          "o",
          "other",
          "univ",
          "un",
          "unk",
          "undef",
          "ne",
          "acro",
          "ambiguous",
          "mixed",
          "mix",
          "fw",
          "emt");

  private CodeMixing() {}

  /** Each element of {@code tags} holds one text's tags, separated by spaces. */
  static Profile.Mixing of(List<String> tags) {
    var tokens = new HashMap<String, Long>();
    double mixing = 0;
    long switches = 0;
    long neighbours = 0;
    for (String text : tags) {
      List<String> languages = languages(text);

      for (int token = 0; token < languages.size(); token++) {
        tokens.merge(languages.get(token), 1L, Long::sum);
        if (token > 0) {
          neighbours++;
          switches += languages.get(token).equals(languages.get(token - 1)) ? 0 : 1;
        }
      }
      mixing += index(text);
    }
    var shares = Profiler.shares(tokens);
    double squares = shares.values().stream().mapToDouble(share -> share * share).sum();
    return new Profile.Mixing(
        mixing / tags.size(),
        shares.size() < 2 ? 0 : (1 - squares) / ((shares.size() - 1) * squares),
        neighbours == 0 ? 0 : (double) switches / neighbours,
        shares);
  }

  /** The percentage of one text's language tokens that are not in its commonest language. */
  static double index(String tags) {
    List<String> languages = languages(tags);
    Map<String, Long> counts =
        languages.stream().collect(Collectors.groupingBy(tag -> tag, Collectors.counting()));
    return counts.isEmpty()
        ? 0
        : 100.0 * (languages.size() - Collections.max(counts.values())) / languages.size();
  }

  private static List<String> languages(String tags) {
    return Stream.of(tags.toLowerCase(Locale.ROOT).split(" ", -1))
        .filter(tag -> !NO_LANGUAGE.contains(tag))
        .toList();
  }
}
