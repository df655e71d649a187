package org.holdout.web;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.holdout.protocol.Cited;

/** Published results that share a source, a split and a fate, laid out as one table. */
public record ResultTable(List<Cited> rows) {
  static List<ResultTable> of(List<Cited> results) {
    return results.stream()
        .collect(
            Collectors.groupingBy(
                cited -> Arrays.asList(cited.source(), cited.split(), cited.notComparable()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(ResultTable::new)
        .toList();
  }

  /** Any row, for what they all share. */
  public Cited head() {
    return rows.getFirst();
  }

  /** The note, if it is the same for every row. */
  public String sharedNote() {
    return rows.stream().map(Cited::note).distinct().count() == 1 ? head().note() : "";
  }

  public List<String> columns() {
    return rows.stream()
        .flatMap(row -> row.figures().stream())
        .map(Cited.Figure::title)
        .distinct()
        .toList();
  }

  public String cell(Cited row, String column) {
    return row.figures().stream()
        .filter(figure -> figure.title().equals(column))
        .map(Cited.Figure::printed)
        .findFirst()
        .orElse("");
  }
}
