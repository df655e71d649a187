package org.holdout.corpus;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.holdout.protocol.Profile.Word;

/** Counts the texts of each class that hold each word, to find the words that mark a class. */
final class Vocabulary {
  /**
   * A handle or an address names someone and says little. Tokenized tweets have spaces inside them.
   */
  static final Pattern NOT_WORDS =
      Pattern.compile("(?U)@ ?\\w+(?: _ \\w+)*+|https? ?:? ?// ?(?:t \\. co / )?\\S+");

  /** Vowel signs and joiners are parts of an Indic word. */
  private static final Pattern WORD =
      Pattern.compile("\\p{L}[\\p{L}\\p{M}\\u200C\\u200D]{1,29}+(?![\\p{L}\\p{M}])");

  private static final int SHOWN = 30;

  /** How many tokens the whole split's word frequencies count for, as a prior. */
  private static final double PRIOR = 1000;

  private final List<Map<String, Integer>> byClass = new ArrayList<>();
  private final Map<String, Integer> inAll = new HashMap<>();
  private long tokens;

  Vocabulary(int classes) {
    for (int label = 0; label < classes; label++) {
      byClass.add(new HashMap<>());
    }
  }

  void add(String text, int label) {
    WORD.matcher(NOT_WORDS.matcher(text.toLowerCase(Locale.ROOT)).replaceAll(" "))
        .results()
        .map(match -> match.group())
        .distinct()
        .forEach(word -> {
          byClass.get(label).merge(word, 1, Integer::sum);
          inAll.merge(word, 1, Integer::sum);
          tokens++;
        });
  }

  /** By the z-score of the log-odds against all other classes (Monroe, Colaresi and Quinn 2008). */
  List<Word> distinctive(int label) {
    long own = byClass.get(label).values().stream().mapToLong(count -> count).sum();
    double prior = Math.min(PRIOR, (double) tokens);
    var scored = new ArrayList<Word>();
    byClass
        .get(label)
        .forEach((word, here) -> {
          int all = inAll.getOrDefault(word, here);
          double smoothing = prior * all / tokens;
          double inside = here + smoothing;
          double outside = all - here + smoothing;
          double logOdds =
              Math.log(inside / (own + prior - inside))
                  - Math.log(outside / (tokens - own + prior - outside));
          double z = logOdds / Math.sqrt(1 / inside + 1 / outside);
          if (here > 1 && z > 0 && Double.isFinite(z)) {
            scored.add(new Word(word, z));
          }
        });
    scored.sort(Comparator.comparingDouble(Word::weight).reversed().thenComparing(Word::word));
    return scored.stream()
        .limit(SHOWN)
        .map(word -> new Word(word.word(), word.weight() / scored.getFirst().weight()))
        .sorted(Comparator.comparing(Word::word))
        .toList();
  }
}
