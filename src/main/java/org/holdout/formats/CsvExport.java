package org.holdout.formats;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.Flushable;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import org.apache.commons.io.function.Uncheck;

/**
 * Writes CSV that people will open in a spreadsheet. A cell that would be run there as a formula
 * gets a leading apostrophe, so that users' text stays text.
 */
public final class CsvExport implements Flushable {
  private final CsvWriter csv;

  public CsvExport(Writer out) {
    csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
  }

  public static String of(List<List<String>> rows) {
    var text = new StringWriter();
    var csv = new CsvExport(text);
    rows.forEach(csv::row);
    Uncheck.run(csv::flush);
    return text.toString();
  }

  /**
   * Writes one row, perhaps only as far as a buffer.
   *
   * @throws UncheckedIOException if the writer fails
   */
  public void row(List<String> cells) {
    csv.writeRecord(cells.stream().map(cell -> isFormula(cell) ? "'" + cell : cell).toList());
  }

  @Override
  public void flush() throws IOException {
    csv.flush();
  }

  /** The cell as it was before an export put an apostrophe in front of it. */
  static String restore(String cell) {
    return !cell.isEmpty() && cell.charAt(0) == '\'' && isFormula(cell.substring(1))
        ? cell.substring(1)
        : cell;
  }

  private static boolean isFormula(String cell) {
    return !cell.isEmpty() && "=+-@\t\r".indexOf(cell.charAt(0)) >= 0 && !Cells.isNumber(cell);
  }
}
