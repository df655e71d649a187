package org.holdout.tasks;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.holdout.formats.SharedItems;
import org.holdout.protocol.Refusal;

/**
 * Splits of one task that hold the same items. What one of them shows, it shows of the other too.
 * Items are told by their letters and digits, since one copy is often a cleaned one, or else by id.
 */
final class Overlaps {
  /** Classes of this size keep about the same share of their items in any fair sample. */
  private static final int LARGE_CLASS = 20;

  private final Map<String, List<String>> looseTexts = new HashMap<>();

  /** Refuses a split that would reveal another's secret labels. */
  void refuseGiveAways(List<DraftSplit> splits) {
    for (DraftSplit secret : splits) {
      for (DraftSplit other : splits) {
        if (secret.hidden() && !secret.title().equals(other.title())) {
          check(secret, other);
        }
      }
    }
  }

  /** Refuses a split that would hand out another's secret texts. */
  void refuseServingSecretTexts(List<DraftSplit> splits, Predicate<DraftSplit> isSecret) {
    for (DraftSplit secret : splits.stream().filter(isSecret).toList()) {
      for (DraftSplit served : splits.stream().filter(isSecret.negate()).toList()) {
        if (bothHaveTexts(secret, served) && isLarge(common(secret, served), secret, served)) {
          throw Refusal.invalid(
              "Many of the secret texts of %s are also in %s, which participants get. Remove them there, or make those secret too."
                  .formatted(secret.title(), served.title()));
        }
      }
    }
  }

  /** The same split of other tracks, where it holds largely the same items. */
  List<DraftSplit> twins(DraftSplit split, List<DraftSplit> among) {
    return among.stream()
        .filter(
            other -> other.name().equals(split.name()) && !other.dataset().equals(split.dataset()))
        .filter(other -> isLarge(common(split, other), split, other))
        .toList();
  }

  /** {@code part}, with each item that the twin has too put in the part that it has there. */
  BitSet inLineWith(DraftSplit twin, BitSet twinsPart, DraftSplit split, BitSet part) {
    var places = new HashMap<String, Deque<Boolean>>();
    List<String> twinsKeys = keys(twin, split);
    twin.all()
        .forEach(item ->
            places
                .computeIfAbsent(twinsKeys.get(item), _ -> new ArrayDeque<>())
                .add(twinsPart.get(item)));
    var inLine = (BitSet) part.clone();
    List<String> keys = keys(split, twin);
    for (int item = 0; item < keys.size(); item++) {
      Deque<Boolean> same = places.get(keys.get(item));
      if (same != null && !same.isEmpty()) {
        inLine.set(item, same.remove());
      }
    }
    return inLine;
  }

  private void check(DraftSplit secret, DraftSplit other) {
    BitSet shared = common(secret, other);
    if (!isLarge(shared, secret, other)
        || (!bothHaveTexts(secret, other) && !labelsAgree(secret, other, shared))) {
      return;
    }
    String overlap =
        "%d of the %d secret items of %s are also in %s"
            .formatted(shared.cardinality(), secret.size(), secret.title(), other.title());
    if (!other.hidden()) {
      throw Refusal.invalid(
          overlap
              + ", whose labels participants get. Remove them from one, or set labels_public_elsewhere if the labels are no secret.");
    }
    if (!other.name().equals(secret.name())) {
      throw Refusal.invalid(
          overlap + ", so scores on one would reveal the other. Remove them from one.");
    }
    if (followsTheClasses(secret, shared)) {
      throw Refusal.invalid(
          overlap
              + ", which leaves out a whole class or most of one, and so names its items. Give that track all the items, or"
              + " 'items_of: %s' and its own 'labels'.".formatted(secret.dataset()));
    }
  }

  private static boolean followsTheClasses(DraftSplit secret, BitSet shared) {
    int[] all = secret.counts(secret.all());
    int[] kept = secret.counts(shared.stream());
    DoubleSummaryStatistics shares =
        IntStream.range(0, all.length)
            .filter(label -> all[label] >= LARGE_CLASS)
            .mapToDouble(label -> (double) kept[label] / all[label])
            .summaryStatistics();
    return shares.getMax() - shares.getMin() > 0.5
        || IntStream.range(0, all.length)
            .anyMatch(label -> all[label] >= SharedItems.FEWEST_TELLING && kept[label] == 0);
  }

  /**
   * Unrelated files often number their rows alike, so equal ids mean little without equal labels.
   */
  private static boolean labelsAgree(DraftSplit secret, DraftSplit other, BitSet shared) {
    var labels = new HashMap<String, String>();
    other
        .all()
        .forEach(item ->
            labels.put(other.items().ids().get(item), other.labels().name(other.gold()[item])));
    return shared.stream()
        .allMatch(item ->
            secret.labels().indexOf(labels.getOrDefault(secret.items().ids().get(item), ""))
                == secret.gold()[item]);
  }

  private static boolean isLarge(BitSet shared, DraftSplit one, DraftSplit other) {
    return SharedItems.areMany(shared.cardinality(), one.size(), other.size());
  }

  /** The items of {@code split} that {@code other} has too. */
  private BitSet common(DraftSplit split, DraftSplit other) {
    Set<String> others = new HashSet<>(keys(other, split));
    others.remove("");
    List<String> keys = keys(split, other);
    var common = new BitSet();
    split.all().filter(item -> others.contains(keys.get(item))).forEach(common::set);
    return common;
  }

  private List<String> keys(DraftSplit split, DraftSplit comparedWith) {
    return bothHaveTexts(split, comparedWith)
        ? looseTexts.computeIfAbsent(
            split.title(), _ -> split.items().texts().stream().map(SharedItems::loose).toList())
        : split.items().ids();
  }

  private static boolean bothHaveTexts(DraftSplit one, DraftSplit other) {
    return one.hasTexts() && other.hasTexts();
  }
}
