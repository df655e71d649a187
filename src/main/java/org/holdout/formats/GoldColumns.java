package org.holdout.formats;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The columns that a gold table's items came from, as the organizer is told them. */
record GoldColumns(String words, boolean hasIds) {
  private static final int COMPARED = 100;

  static GoldColumns of(Table table, LabelledItems items) {
    List<Row> rows = table.sample();
    int width = Layout.commonest(rows.stream().map(Row::width));
    if (width == 1) {
      return new GoldColumns("one label a line", false);
    }
    long lastLine = rows.getLast().line();
    int sampled =
        (int) LongStream.of(items.lines()).limit(COMPARED).filter(line -> line <= lastLine).count();
    int label = position(rows, width, items.labels().subList(0, sampled));
    if (sampled == 0 || label < 0) {
      return new GoldColumns("a table whose first rows are ignored", true);
    }
    int id = position(rows, width, items.ids().subList(0, sampled));
    int text =
        items.texts().stream().allMatch(String::isBlank)
            ? -1
            : position(rows, width, items.texts().subList(0, sampled));
    Row top = rows.stream().filter(row -> row.width() >= width).findFirst().orElseThrow();
    List<String> header =
        !table.source().names().isEmpty() || items.labels().contains(top.value(label))
            ? table.source().names()
            : top.cells();
    var parts = new ArrayList<String>();
    parts.add(id < 0 ? "no ids" : "ids in " + title(header, id));
    if (text >= 0) {
      parts.add("texts in " + title(header, text));
    }
    parts.add("labels in " + title(header, label));
    return new GoldColumns(String.join(", ", parts), id >= 0);
  }

  /** The column that has the values in their order, perhaps between ignored rows, or -1. */
  private static int position(List<Row> rows, int width, List<String> values) {
    int wanted = values.size();
    int best = -1;
    int bestRows = Integer.MAX_VALUE;
    for (int column = 0; column < width; column++) {
      int found = 0;
      int row = 0;
      while (row < rows.size() && found < wanted) {
        found +=
            CsvExport.restore(rows.get(row++).value(column)).equals(Cells.trim(values.get(found)))
                ? 1
                : 0;
      }
      if (found == wanted && row < bestRows) {
        best = column;
        bestRows = row;
      }
    }
    return best;
  }

  private static String title(List<String> header, int position) {
    String name = position < header.size() ? Cells.trim(header.get(position)) : "";
    return new Column(position, name, Heading.OTHER, List.of()).title();
  }
}
