package org.holdout.corpus;

import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringTokenizer;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;
import org.holdout.protocol.Profile;
import org.holdout.scoring.LabelSet;
import org.jspecify.annotations.Nullable;

/** Describes one split. The result shows its labels, so give it public ones only. */
public final class Profiler {
  /** Words and scripts come from a sample of this many texts, which keeps a large import quick. */
  private static final int SAMPLE = 50_000;

  private static final int EXAMPLES = 3;

  private Profiler() {}

  public static Profile of(
      String split,
      List<String> texts,
      short[] gold,
      LabelSet labels,
      @Nullable List<String> tags) {
    int[] items = new int[labels.size()];
    long[] words = new long[labels.size()];
    for (int item = 0; item < gold.length; item++) {
      items[gold[item]]++;
      words[gold[item]] += new StringTokenizer(texts.get(item)).countTokens();
    }
    var order = new ArrayList<>(IntStream.range(0, gold.length).boxed().toList());
    Collections.shuffle(order, new Random(0));
    var vocabulary = new Vocabulary(labels.size());
    var letters = new HashMap<UnicodeScript, Long>();
    var examples = new HashMap<Integer, List<String>>();
    for (int item : order.subList(0, Math.min(SAMPLE, order.size()))) {
      String text = texts.get(item);
      vocabulary.add(text, gold[item]);
      text.codePoints()
          .filter(Character::isAlphabetic)
          .forEach(letter -> letters.merge(UnicodeScript.of(letter), 1L, Long::sum));
      List<String> ofClass = examples.computeIfAbsent((int) gold[item], _ -> new ArrayList<>());
      if (ofClass.size() < EXAMPLES && !text.isBlank()) {
        ofClass.add(StringUtils.abbreviate(text.strip(), 300));
      }
    }
    var scripts = new HashMap<String, Long>();
    letters.forEach((script, count) ->
        scripts.put(WordUtils.capitalizeFully(script.name().replace('_', ' ')), count));
    return new Profile(
        split,
        gold.length,
        IntStream.range(0, labels.size())
            .mapToObj(label ->
                new Profile.OfClass(
                    labels.name(label),
                    items[label],
                    (double) words[label] / Math.max(1, items[label]),
                    vocabulary.distinctive(label),
                    examples.getOrDefault(label, List.of())))
            .toList(),
        shares(scripts),
        tags == null ? null : CodeMixing.of(tags));
  }

  /** Each count as its share of them all, largest first. */
  static Map<String, Double> shares(Map<String, Long> counts) {
    double all = counts.values().stream().mapToDouble(count -> count).sum();
    var shares = new LinkedHashMap<String, Double>();
    counts.entrySet().stream()
        .sorted(
            Map.Entry.<String, Long>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .forEach(count -> shares.put(count.getKey(), count.getValue() / all));
    return shares;
  }
}
