package org.holdout.protocol;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How a run's predictions were read. Nothing in it depends on the gold.
 *
 * @param column where the labels were taken from
 * @param matching how they were matched to the items
 * @param counts how often each label was predicted, in the track's order
 */
public record Receipt(
    String column, String matching, Map<String, Integer> counts, List<String> notes) {
  public Receipt withNote(String note) {
    return new Receipt(
        column, matching, counts, Stream.concat(notes.stream(), Stream.of(note)).toList());
  }
}
