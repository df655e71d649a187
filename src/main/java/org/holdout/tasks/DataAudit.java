package org.holdout.tasks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * What an organizer should know about their data. Texts are compared without their outer spaces.
 */
final class DataAudit {
  /** A class this rare in a large split is more often a typing error than a class. */
  private static final int STRAY_ONE_IN = 200;

  private static final int STRAY_ITEMS = 3;

  private DataAudit() {}

  /** Findings on one split, and on what it shares with those of its dataset that come before it. */
  static List<String> of(DraftSplit split, List<DraftSplit> all) {
    var findings = new ArrayList<String>();
    findings.add(
        "has %,d items, whose labels %s. %s."
            .formatted(
                split.size(),
                split.hidden() ? "are hidden" : "participants get",
                balance(split, split.all())));
    if (split.publicPart() != null) {
      findings.add(
          "has %,d items in its public part. %s."
              .formatted(
                  split.publicPart().cardinality(), balance(split, split.publicPart().stream())));
    }
    if (!split.ignoredIds().isEmpty()) {
      findings.add(
          "leaves out %,d rows that are marked as ignored.".formatted(split.ignoredIds().size()));
    }
    long numbered = split.items().ids().stream().filter(id -> id.endsWith("#2")).count();
    if (numbered > 0) {
      findings.add(
          "repeats %,d ids. Their later rows are kept as ID#2, ID#3 and so on."
              .formatted(numbered));
    }
    int[] counts = split.counts(split.all());
    for (int label = 0; label < counts.length; label++) {
      if (counts.length <= 50
          && counts[label] > 0
          && counts[label] <= STRAY_ITEMS
          && counts[label] * STRAY_ONE_IN < split.size()) {
        findings.add(
            "has the label '%s' on only %d of its items. Is it a stray one?"
                .formatted(split.labels().name(label), counts[label]));
      }
    }
    if (split.hasTexts()) {
      repeats(split, findings);
      all.stream()
          .takeWhile(other -> !other.title().equals(split.title()))
          .filter(other -> other.dataset().equals(split.dataset()))
          .forEach(other -> overlap(split, other, findings));
    } else {
      findings.add("has no texts, so models have nothing to read.");
    }
    return findings.stream()
        .map(finding -> "%s: '%s' %s".formatted(split.dataset(), split.name(), finding))
        .toList();
  }

  private static String balance(DraftSplit split, IntStream among) {
    int[] counts = split.counts(among);
    return StringUtils.abbreviate(
        IntStream.range(0, counts.length)
            .mapToObj(label -> "'%s': %,d".formatted(split.labels().name(label), counts[label]))
            .collect(Collectors.joining(", ")),
        500);
  }

  private static void repeats(DraftSplit split, List<String> findings) {
    Map<String, Integer> first = new HashMap<>();
    var conflicting = new TreeSet<Integer>();
    for (int item = 0; item < split.size(); item++) {
      Integer earlier = first.putIfAbsent(split.items().texts().get(item).strip(), item);
      if (earlier != null && split.gold()[earlier] != split.gold()[item]) {
        conflicting.add(earlier);
      }
    }
    if (first.size() < split.size()) {
      findings.add(
          "has %,d rows that repeat an earlier text, and %,d texts with conflicting labels%s."
              .formatted(
                  split.size() - first.size(),
                  conflicting.size(),
                  conflicting.isEmpty()
                      ? ""
                      : ", the first with the id " + split.items().ids().get(conflicting.first())));
    }
  }

  private static void overlap(DraftSplit split, DraftSplit other, List<String> findings) {
    Set<String> texts = other.distinctTexts();
    long shared =
        split.items().texts().stream().filter(text -> texts.contains(text.strip())).count();
    if (shared > 0) {
      findings.add("has %,d texts that also occur in '%s'.".formatted(shared, other.name()));
    }
  }
}
