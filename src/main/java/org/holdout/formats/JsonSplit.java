package org.holdout.formats;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.holdout.formats.JsonRows.Member;
import org.jspecify.annotations.Nullable;

/**
 * What pandas writes with {@code orient="split"}: the names, the index and the rows as three lists.
 * The index becomes an unnamed first column.
 */
record JsonSplit(Unpacked file, List<String> names, @Nullable Member index, RowSource data)
    implements RowSource {

  static JsonSplit of(Unpacked file, Member columns, @Nullable Member index, RowSource data)
      throws IOException {
    var names = new ArrayList<>(List.of(""));
    try (JsonCursor json = JsonCursor.open(file)) {
      try {
        json.seekMember(columns.position());
        names.addAll(json.nextCells(json.line()));
      } catch (IOException e) {
        throw json.refusal(e);
      }
    }
    return new JsonSplit(file, names, index, data);
  }

  @Override
  public void scan(Predicate<Row> visitor) throws IOException {
    try (JsonCursor keys = JsonCursor.open(file)) {
      if (index != null) {
        keys.seekMember(index.position());
        keys.enter();
      }
      data.scan(row -> {
        var cells = new ArrayList<>(List.of(index == null ? "" : nextKey(keys, row)));
        cells.addAll(row.cells());
        if (cells.size() != names.size()) {
          throw unequal(row);
        }
        return visitor.test(new Row(row.line(), cells));
      });
    }
  }

  private String nextKey(JsonCursor keys, Row row) {
    try {
      if (!keys.hasNext()) {
        throw unequal(row);
      }
      return keys.nextCell();
    } catch (IOException e) {
      throw keys.refusal(e);
    }
  }

  private RuntimeException unequal(Row row) {
    return file.malformed(
        "On line %d, the JSON's data does not fit its columns and index.".formatted(row.line()),
        row.line());
  }

  @Override
  public boolean hasKeys() {
    return true;
  }
}
