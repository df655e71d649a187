package org.holdout.formats;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.holdout.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/** The table in an xlsx workbook. A row's line is its number in the sheet. */
record SheetRows(Unpacked file, int sheet, List<String> notes) implements RowSource {
  /** A sheet without a header and with fewer rows than this is taken for remarks. */
  private static final int REMARK_ROWS = 20;

  static final String DAMAGED = "The workbook is damaged, or is not an xlsx file.";

  private interface Reading<T> {
    T from(ReadableWorkbook workbook) throws IOException;
  }

  static SheetRows of(Unpacked file) throws IOException {
    WorkbookLimits.check(file);
    return read(
        file,
        workbook -> {
          var filled = new ArrayList<Sheet>();
          var tables = new ArrayList<Sheet>();
          for (Sheet sheet : workbook.getSheets().filter(SheetRows::isShown).toList()) {
            try (Stream<Row> rows = rows(sheet)) {
              List<Row> top = rows.filter(row -> row.width() > 0).limit(REMARK_ROWS).toList();
              if (!top.isEmpty()) {
                filled.add(sheet);
              }
              if (top.size() == REMARK_ROWS
                  || top.stream()
                      .anyMatch(row -> row.values().stream().anyMatch(Heading::isKnown))) {
                tables.add(sheet);
              }
            }
          }
          if (filled.size() < 2) {
            return new SheetRows(
                file, filled.isEmpty() ? 0 : filled.getFirst().getIndex(), List.of());
          }
          if (tables.size() != 1) {
            throw file.unreadable(
                "The workbook has several sheets: %s. It must hold just one table."
                    .formatted(Phrases.quoteAll(filled.stream().map(Sheet::getName).toList())));
          }
          String note =
              "Only the sheet %s was read.".formatted(Phrases.quote(tables.getFirst().getName()));
          return new SheetRows(file, tables.getFirst().getIndex(), List.of(note));
        });
  }

  private static boolean isShown(Sheet sheet) {
    return sheet.getVisibility() == SheetVisibility.VISIBLE;
  }

  @Override
  public void scan(Predicate<Row> visitor) {
    read(
        file,
        workbook -> {
          try (Stream<Row> rows = rows(workbook.getSheet(sheet).orElseThrow())) {
            return rows.allMatch(visitor);
          }
        });
  }

  private static <T> T read(Unpacked file, Reading<T> reading) {
    try (var workbook = new ReadableWorkbook(file.path().toFile())) {
      return reading.from(workbook);
    } catch (Refusal refusal) {
      throw refusal;
    } catch (IOException | RuntimeException e) {
      // The library reports a damaged workbook with whichever exception it runs into.
      throw file.unreadable(DAMAGED);
    }
  }

  private static Stream<Row> rows(Sheet sheet) throws IOException {
    return sheet
        .openStream()
        .map(row -> new Row(row.getRowNum(), row.stream().map(SheetRows::text).toList()));
  }

  private static String text(@Nullable Cell cell) {
    if (cell == null || cell.getType() == CellType.ERROR) {
      return "";
    }
    // The id 100 may be stored as 100.0 or 1E2; an absurd exponent is not worth writing out.
    if (cell.getValue() instanceof BigDecimal number && Math.abs((long) number.scale()) < 40) {
      return number.stripTrailingZeros().toPlainString();
    }
    return cell.getText();
  }
}
