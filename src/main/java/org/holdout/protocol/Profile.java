package org.holdout.protocol;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a split with public labels is like. docs/metrics.md defines the figures.
 *
 * @param scripts the share of its letters in each script, largest first
 * @param mixing null unless its tokens carry language tags
 */
public record Profile(
    String split,
    int items,
    List<OfClass> classes,
    Map<String, Double> scripts,
    @Nullable Mixing mixing) {

  /** {@code words} are its most distinctive ones, in alphabetical order. */
  public record OfClass(
      String label, int items, double meanWords, List<Word> words, List<String> examples) {}

  /** {@code weight} runs from 0 to 1 for the most distinctive word of the class. */
  public record Word(String word, double weight) {}

  /** {@code languages} is the share of each among the tokens that belong to one. */
  public record Mixing(
      double codeMixingIndex, double mIndex, double iIndex, Map<String, Double> languages) {}

  /** A track's splits with public labels. */
  public record Listing(List<Profile> splits) {}
}
