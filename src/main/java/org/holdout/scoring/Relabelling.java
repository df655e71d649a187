package org.holdout.scoring;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Another reading of a model's classes, under which far more of its predictions are right.
 *
 * @param labels for each predicted label, the one that it should have been
 */
public record Relabelling(Map<Short, Short> labels, double accuracy) {
  private static final double LEAST_GAIN = 0.1;

  /**
   * In standard deviations. The best of all orders gains a little even for a model that guesses.
   */
  private static final double LEAST_EVIDENCE = 3;

  private record Cell(short predicted, short gold) {}

  public static Optional<Relabelling> farBetter(List<Short> gold, List<Short> predicted) {
    Map<Short, Short> labels = pairedByCount(gold, predicted);
    int right = 0;
    int gained = 0;
    int lost = 0;
    for (int item = 0; item < gold.size(); item++) {
      boolean before = gold.get(item).equals(predicted.get(item));
      boolean after = gold.get(item).equals(labels.get(predicted.get(item)));
      right += after ? 1 : 0;
      gained += after && !before ? 1 : 0;
      lost += before && !after ? 1 : 0;
    }
    // Turning a model that nearly always says one class to the commonest one mends nothing.
    int commonest =
        gold.stream()
            .distinct()
            .mapToInt(label -> Collections.frequency(gold, label))
            .max()
            .orElse(0);
    return right > commonest
            && gained - lost
                >= Math.max(LEAST_GAIN * gold.size(), LEAST_EVIDENCE * Math.sqrt(gained + lost))
        ? Optional.of(new Relabelling(labels, (double) right / gold.size()))
        : Optional.empty();
  }

  /** One to one, from the fullest cell of the confusion matrix down. */
  private static Map<Short, Short> pairedByCount(List<Short> gold, List<Short> predicted) {
    var counts = new LinkedHashMap<Cell, Integer>();
    for (int item = 0; item < gold.size(); item++) {
      counts.merge(new Cell(predicted.get(item), gold.get(item)), 1, Integer::sum);
    }
    var labels = new HashMap<Short, Short>();
    counts.entrySet().stream()
        .sorted(Map.Entry.<Cell, Integer>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .forEachOrdered(cell -> {
          if (!labels.containsValue(cell.gold)) {
            labels.putIfAbsent(cell.predicted, cell.gold);
          }
        });
    // A class that has lost its label to another takes one that has become free.
    for (Short taken : List.copyOf(labels.values())) {
      if (!labels.containsKey(taken)) {
        labels.put(
            taken,
            labels.keySet().stream()
                .filter(free -> !labels.containsValue(free))
                .findFirst()
                .orElseThrow());
      }
    }
    return labels;
  }
}
