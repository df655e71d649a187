package org.holdout.formats;

import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * CoNLL as SentiMix has it: a line of {@code meta}, id and perhaps label, then a line of token and
 * language tag for each token, then a blank line. An item is one row.
 */
record ConllRows(Unpacked file, boolean labelled) implements RowSource {
  private static final String META = "meta";

  /** Null unless the file starts as CoNLL does. A table may have a column called "meta" too. */
  static @Nullable ConllRows of(Unpacked file, String start) {
    List<Row> top =
        start
            .lines()
            .filter(line -> !line.isBlank())
            .limit(2)
            .map(line -> new Row(0, List.of(line.split("\t", -1))))
            .toList();
    return top.size() == 2
            && isMeta(top.getFirst())
            && !Heading.isKnown(top.getFirst().value(1))
            && top.getLast().width() == 2
        ? new ConllRows(file, top.getFirst().width() == 3)
        : null;
  }

  private static boolean isMeta(Row line) {
    return line.cell(0).equals(META) && (line.width() == 2 || line.width() == 3);
  }

  @Override
  public List<String> names() {
    return List.of("id", "text", labelled ? "label" : "", LanguageTags.LISTED);
  }

  @Override
  public void scan(Predicate<Row> visitor) throws IOException {
    var items = new Items(visitor);
    DelimitedRows.unquotedTabs(file).scan(items::add);
    items.finish();
  }

  /** Gathers lines into items. */
  private final class Items {
    private final Predicate<Row> visitor;
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder tags = new StringBuilder();
    private @Nullable Row meta;
    private long lastLine;

    Items(Predicate<Row> visitor) {
      this.visitor = visitor;
    }

    boolean add(Row line) {
      if (line.width() == 0) {
        return true;
      }
      boolean afterBlank = meta == null || line.line() > lastLine + 1;
      lastLine = line.line();
      // "meta" is a word too, but then it has a tag beside it, and no tag is a number.
      if (isMeta(line) && (afterBlank || line.width() == 3 || Cells.isNumber(line.value(1)))) {
        boolean wanted = finish();
        meta = wanted ? line : null;
        return wanted;
      }
      if (afterBlank) {
        throw malformed("follows a blank line, so it should be 'meta', an id and perhaps a label");
      }
      if (line.width() != 2 || Cells.hasSpace(line.value(1))) {
        throw malformed("should be a token and its language tag");
      }
      if (!tags.isEmpty()) {
        text.append(' ');
        tags.append(' ');
      }
      text.append(line.cell(0));
      tags.append(line.value(1));
      if (Math.max(text.length(), tags.length()) > file.limits().fieldBytes()) {
        throw file.fieldTooLarge(lastLine);
      }
      return true;
    }

    private RuntimeException malformed(String cause) {
      return file.malformed(
          "Line %d of this CoNLL file %s, separated by tabs.".formatted(lastLine, cause), lastLine);
    }

    /** Hands over the item so far, and says whether more are wanted. */
    boolean finish() {
      if (meta == null) {
        return true;
      }
      var cells = List.of(meta.cell(1), text.toString(), meta.cell(2), tags.toString());
      text.setLength(0);
      tags.setLength(0);
      return visitor.test(new Row(meta.line(), cells));
    }
  }
}
