package org.holdout.formats;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import org.holdout.protocol.Receipt;
import org.holdout.scoring.Classes;
import org.holdout.scoring.LabelSet;
import org.jspecify.annotations.Nullable;

/** A prediction for each item, and the receipt that says how they were read. */
public final class ReadPredictions {
  private final short[] labels;
  private final double @Nullable [] probabilities;
  private final Receipt receipt;

  public ReadPredictions(short[] labels, double @Nullable [] probabilities, Receipt receipt) {
    this.probabilities = probabilities;
    this.labels = labels;
    this.receipt = receipt;
  }

  /** A model's output, with the same counts and notes as a file gets. */
  public static ReadPredictions ofModel(short[] labels, Classes classes) {
    return of(labels, null, classes, "the model's output", "by order", List.of());
  }

  static ReadPredictions of(
      short[] labels,
      double @Nullable [] probabilities,
      Classes classes,
      String column,
      String matching,
      List<String> readingNotes) {
    // Counted over all the items: a count over the scored ones would tell which those are.
    int[] predicted = new int[classes.labels().size()];
    for (short label : labels) {
      if (label != LabelSet.NONE) {
        predicted[label]++;
      }
    }
    var counts = new LinkedHashMap<String, Integer>();
    classes.scored().forEach(label -> counts.put(classes.labels().name(label), predicted[label]));
    var notes = new ArrayList<>(readingNotes);
    List<String> never =
        classes.names().stream().filter(n -> counts.getOrDefault(n, 0) == 0).toList();
    if (!never.isEmpty()) {
      notes.add("Never predicted: %s.".formatted(Phrases.quoteAll(never)));
    }
    var unscored = new ArrayList<String>();
    for (int label = 0; label < predicted.length; label++) {
      String name = classes.labels().name(label);
      if (predicted[label] > 0 && counts.putIfAbsent(name, predicted[label]) == null) {
        unscored.add(name);
      }
    }
    if (!unscored.isEmpty()) {
      notes.add(
          "This track does not score %s. On a scored item, such a prediction counts as wrong."
              .formatted(Phrases.quoteAll(unscored)));
    }
    return new ReadPredictions(
        labels,
        probabilities,
        new Receipt(column, matching, Collections.unmodifiableMap(counts), List.copyOf(notes)));
  }

  /**
   * Each item's position in the label set, or {@link LabelSet#NONE} for an item that a file for
   * exactly the scored items left out.
   */
  public short[] labels() {
    return labels;
  }

  /**
   * Item after item, a probability for each label of the label set: 0 for a class that the file
   * omits, and NaN throughout for an item that it left out. Null if none were read.
   */
  public double @Nullable [] probabilities() {
    return probabilities;
  }

  public Receipt receipt() {
    return receipt;
  }
}
