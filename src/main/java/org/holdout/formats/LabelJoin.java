package org.holdout.formats;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** Gives items the labels that a second file has for their ids. */
final class LabelJoin {
  private LabelJoin() {}

  /** The items keep their order. Faults are put down to the labels' file, now and later. */
  static LabelledItems of(LabelledItems items, LabelledItems answers) {
    Ids answerIds = Ids.of(answers.ids());
    var unused = new BitSet();
    unused.set(0, answerIds.size());
    Set<String> ignored = Set.copyOf(answers.ignoredIds());
    var kept = new ArrayList<Integer>();
    var answerOfItem = new ArrayList<Integer>();
    var missing = new ArrayList<String>();
    for (int item = 0; item < items.ids().size(); item++) {
      String id = items.ids().get(item);
      int answer = answerIds.find(id);
      if (answer != HashChains.NONE) {
        unused.clear(answer);
        kept.add(item);
        answerOfItem.add(answer);
      } else if (!ignored.contains(id)) {
        missing.add(id);
      }
    }
    long[] lines = answers.lines();
    var faults = new Faults();
    unused.stream()
        .forEach(
            answer -> faults.add(FaultKind.UNKNOWN_ID, lines[answer], answers.ids().get(answer)));
    if (!missing.isEmpty()) {
      faults.addMissingIds(missing.stream(), missing.size(), "");
    }
    if (!faults.isEmpty()) {
      String remark = "Its ids must be those of %s.".formatted(Phrases.quote(items.file()));
      throw Faults.refusal(answers.file(), remark, faults.list());
    }
    List<String> tags = items.tags();
    BitSet publicPart = answers.publicPart();
    return new LabelledItems(
        answers.file(),
        pick(items.ids(), kept),
        pick(items.texts(), kept),
        WrittenLabels.of(pick(answers.labels(), answerOfItem)),
        Longs.of(answerOfItem.stream().mapToLong(answer -> lines[answer])),
        tags == null ? null : pick(tags, kept),
        publicPart == null ? null : pick(publicPart, answerOfItem),
        answers.ignoredIds());
  }

  private static List<String> pick(List<String> values, List<Integer> positions) {
    return positions.stream().map(values::get).toList();
  }

  private static BitSet pick(BitSet values, List<Integer> positions) {
    var picked = new BitSet();
    for (int i = 0; i < positions.size(); i++) {
      picked.set(i, values.get(positions.get(i)));
    }
    return picked;
  }
}
