package org.holdout.scoring;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The classes that a track scores, out of its dataset's labels. Usually that is all of them. A
 * track over fewer leaves out the items of the other classes, and counts a prediction of one as
 * wrong, so that whether a file is accepted never depends on the gold.
 *
 * @param scored positions in {@code labels}, in the track's order
 * @param chosen those of them that {@link Metric#CHOSEN_F1} averages, if the track names any
 */
public record Classes(LabelSet labels, List<Integer> scored, List<Integer> chosen) {
  public static Classes all(LabelSet labels) {
    return new Classes(labels, IntStream.range(0, labels.size()).boxed().toList(), List.of());
  }

  /** The named classes, each of which must be in {@code labels}. */
  public static Classes named(LabelSet labels, List<String> names) {
    return new Classes(labels, positions(labels, names), List.of());
  }

  public Classes choosing(List<String> names) {
    return new Classes(labels, scored, positions(labels, names));
  }

  private static List<Integer> positions(LabelSet labels, List<String> names) {
    return names.stream().map(name -> (int) labels.indexOf(name)).toList();
  }

  public boolean coversAll() {
    return scored.size() == labels.size();
  }

  public List<String> names() {
    return scored.stream().map(labels::name).toList();
  }

  /** The items whose gold class is scored, or null if the track scores every class. */
  public @Nullable BitSet scoredItems(short[] gold) {
    if (coversAll()) {
      return null;
    }
    boolean[] mask = mask();
    var items = new BitSet(gold.length);
    for (int item = 0; item < gold.length; item++) {
      items.set(item, mask[gold[item]]);
    }
    return items;
  }

  /** The positions of the items in {@code part} whose gold class is scored. */
  public int[] itemsIn(short[] gold, IntPredicate part) {
    boolean[] mask = mask();
    return IntStream.range(0, gold.length)
        .filter(item -> mask[gold[item]] && part.test(item))
        .toArray();
  }

  /** For each label of the dataset, whether the track scores it. */
  public boolean[] mask() {
    boolean[] mask = new boolean[labels.size()];
    scored.forEach(position -> mask[position] = true);
    return mask;
  }
}
