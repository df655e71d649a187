package org.holdout.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Rows as aligned plain text: a column of numbers to the right, any other to the left. */
final class TextTable {
  private final List<List<String>> rows = new ArrayList<>();

  TextTable row(String... cells) {
    return row(List.of(cells));
  }

  TextTable row(List<String> cells) {
    // A cell can be a user's text, which must not steer the terminal.
    rows.add(cells.stream().map(cell -> cell.replaceAll("\\p{Cc}", " ")).toList());
    return this;
  }

  @Override
  public String toString() {
    var lines = new ArrayList<StringBuilder>();
    rows.forEach(_ -> lines.add(new StringBuilder()));
    for (int column : IntStream.range(0, rows.isEmpty() ? 0 : rows.getFirst().size()).toArray()) {
      List<String> cells = rows.stream().map(row -> row.get(column)).toList();
      int width = cells.stream().mapToInt(String::length).max().orElse(0);
      boolean numbers =
          column > 0 && cells.stream().skip(1).allMatch(cell -> cell.matches("[\\d.]*"));
      for (int row = 0; row < cells.size(); row++) {
        String cell = cells.get(row);
        String padding = " ".repeat(width - cell.length());
        lines.get(row).append(numbers ? padding + cell : cell + padding).append("  ");
      }
    }
    return String.join("\n", lines.stream().map(line -> line.toString().stripTrailing()).toList());
  }
}
