package org.holdout.formats;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.io.IOUtils;
import org.holdout.formats.JsonRows.Member;

/**
 * A JSON object with a member for each column, as pandas writes by default. One cursor runs down
 * each column, so none is held in memory. The data frame's index becomes an unnamed first column.
 */
record JsonColumns(Unpacked file, List<Member> members) implements RowSource {
  @Override
  public void scan(Predicate<Row> visitor) throws IOException {
    var cursors = new ArrayList<JsonCursor>();
    try {
      boolean[] keyed = new boolean[members.size()];
      for (Member member : members) {
        cursors.add(JsonCursor.open(file));
        cursors.getLast().seekMember(member.position());
        keyed[cursors.size() - 1] = cursors.getLast().enter();
      }
      boolean wanted = true;
      while (wanted) {
        var cells = new ArrayList<>(List.of(""));
        var keys = new HashSet<String>();
        long line = 0;
        long length = 0;
        for (int column = 0; column < keyed.length; column++) {
          JsonCursor json = cursors.get(column);
          try {
            if (json.hasNext()) {
              cells.set(0, keyed[column] ? json.nextName() : "");
              keys.add(cells.getFirst());
              cells.add(json.nextCell());
              line = column == 0 ? json.line() : line;
              length +=
                  cells.getLast().length() + (keys.size() > 1 ? cells.getFirst().length() : 0);
              file.checkRowLength(length, line);
            }
          } catch (IOException e) {
            throw json.refusal(e);
          }
        }
        line = line == 0 ? cursors.getFirst().line() : line;
        if (!keys.isEmpty() && (keys.size() > 1 || cells.size() <= members.size())) {
          throw file.malformed(
              "From line %d on, the JSON's members do not list the same rows in the same order."
                  .formatted(line),
              line);
        }
        wanted = !keys.isEmpty() && visitor.test(new Row(line, cells));
      }
    } finally {
      IOUtils.close(cursors.toArray(JsonCursor[]::new));
    }
  }

  @Override
  public List<String> names() {
    var names = new ArrayList<>(List.of(""));
    members.forEach(member -> names.add(member.name()));
    return names;
  }

  @Override
  public boolean hasKeys() {
    return true;
  }
}
