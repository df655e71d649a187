package org.holdout.formats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.holdout.scoring.Classes;
import org.holdout.scoring.LabelSet;
import org.jspecify.annotations.Nullable;

/** Gathers a prediction file's class probabilities row by row, and says what became of them. */
final class Probabilities {
  /** A tuned threshold moves a few labels off the most probable class; another order moves more. */
  private static final double TOLERATED_DISAGREEMENT = 0.05;

  static final String RULE = "numbers from 0 to 1, one for each class, that sum to 1";

  private final ProbabilityColumns columns;
  private final Classes classes;
  private final int items;
  private final double[] current;
  private final DoubleStream.Builder byRow = DoubleStream.builder();
  private int rows;
  private int ties;
  private int disagreements;
  private long firstBadLine;

  Probabilities(ProbabilityColumns columns, Target target) {
    this.columns = columns;
    classes = target.classes();
    items = target.items().size();
    current = new double[classes.labels().size()];
  }

  /** Reads a row of a file without labels, and returns its most probable class. */
  short addAndChoose(Row row, Faults faults) {
    if (!add(row)) {
      faults.add(FaultKind.BAD_PROBABILITIES, row.line());
      return LabelSet.NONE;
    }
    short best = mostProbable();
    for (int label = best + 1; label < current.length; label++) {
      if (current[label] == current[best]) {
        ties++;
        break;
      }
    }
    return best;
  }

  /** Reads a row that has a label of its own. */
  void addBeside(Row row, short label) {
    if (firstBadLine == 0 && add(row) && label != LabelSet.NONE) {
      disagreements += current[label] < current[mostProbable()] ? 1 : 0;
    }
  }

  private boolean add(Row row) {
    if (!columns.read(row, current)) {
      firstBadLine = firstBadLine == 0 ? row.line() : firstBadLine;
      return false;
    }
    // A file with more rows than items will be refused.
    if (rows++ < items) {
      for (double probability : current) {
        byRow.add(probability);
      }
    }
    return true;
  }

  private short mostProbable() {
    short best = 0;
    for (short label = 1; label < current.length; label++) {
      best = current[label] > current[best] ? label : best;
    }
    return best;
  }

  private boolean orderIsInDoubt() {
    return !columns.named() && disagreements > rows * TOLERATED_DISAGREEMENT;
  }

  /** As {@link ReadPredictions#probabilities} gives them. To be asked once. */
  double @Nullable [] byItem(int[] itemOfRow) {
    if (firstBadLine > 0 || orderIsInDoubt()) {
      return null;
    }
    int width = current.length;
    double[] byItem = new double[Math.multiplyExact(items, width)];
    Arrays.fill(byItem, Double.NaN);
    var read = byRow.build().iterator();
    for (int item : itemOfRow) {
      for (int label = 0; label < width; label++) {
        byItem[item * width + label] = read.nextDouble();
      }
    }
    return byItem;
  }

  List<String> notes() {
    String order = Phrases.quoteAll(columns.labelNames(classes));
    String ignored =
        "The numbers in %s were not used as probabilities: ".formatted(columns.title());
    if (firstBadLine > 0) {
      return List.of(ignored + "line %d does not have %s.".formatted(firstBadLine, RULE));
    }
    if (orderIsInDoubt()) {
      return List.of(
          ignored
              + "in the order %s, they contradict the labels. Name each class.".formatted(order));
    }
    var notes = new ArrayList<String>();
    notes.add(
        "Class probabilities were read from %s%s."
            .formatted(columns.title(), columns.named() ? "" : ", in the order " + order));
    if (disagreements > 0) {
      notes.add(
          "On %s the label is not the most probable class. The label counts."
              .formatted(Phrases.count(disagreements, "row")));
    }
    if (ties > 0) {
      notes.add(
          "On %s several classes are the most probable. The first in the track's order counts."
              .formatted(Phrases.count(ties, "row")));
    }
    return notes;
  }
}
