package org.holdout.cli;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.holdout.protocol.Receipt;
import org.holdout.scoring.Scores;

/** Scores and receipts as aligned plain text, without a final line break. */
final class ScoresText {
  private ScoresText() {}

  static String of(Scores scores, int decimals) {
    var metrics = new TextTable();
    scores
        .metrics()
        .keySet()
        .forEach(metric -> metrics.row(metric.title(), scores.printed(metric, decimals)));
    Scores.Detail detail = scores.detail();
    return detail == null || detail.confusionMatrix() == null
        ? metrics.toString()
        : metrics + "\n\n" + perClass(detail) + "\n\n" + confusion(detail.confusionMatrix());
  }

  static String of(Receipt receipt) {
    var lines = new ArrayList<String>();
    lines.add("Labels from %s, matched %s.".formatted(receipt.column(), receipt.matching()));
    lines.add(
        receipt.counts().entrySet().stream()
            .map(count -> count.getKey() + ": " + count.getValue())
            .collect(joining(", ", "Predicted ", ".")));
    lines.addAll(receipt.notes());
    return String.join("\n", lines);
  }

  private static TextTable perClass(Scores.Detail detail) {
    var table = new TextTable().row("Class", "Precision", "Recall", "F1", "Support");
    detail
        .perClass()
        .forEach((label, scores) ->
            table.row(
                label,
                figure(scores.precision()),
                figure(scores.recall()),
                figure(scores.f1()),
                String.valueOf(scores.support())));
    return table;
  }

  private static TextTable confusion(Scores.Confusion matrix) {
    var table = new TextTable().row(row("Gold \\ predicted", matrix.predicted()));
    for (int gold = 0; gold < matrix.gold().size(); gold++) {
      table.row(row(matrix.gold().get(gold), matrix.counts().get(gold)));
    }
    return table;
  }

  private static List<String> row(String title, List<?> cells) {
    return Stream.concat(Stream.of(title), cells.stream().map(String::valueOf)).toList();
  }

  private static String figure(double fraction) {
    return Scores.printed(fraction, Scores.DECIMALS);
  }
}
