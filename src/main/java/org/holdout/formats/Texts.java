package org.holdout.formats;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * A split's items without their labels. On disk this is an exact {@code id,text} CSV, which is how
 * texts are stored and handed to workers. Users' files go through {@link DatasetReader} instead.
 */
public record Texts(List<String> ids, List<String> texts) {
  private static final List<String> HEADER = List.of("id", "text");

  /** The library's own limits are lower than ours may be set, and ours were checked on import. */
  private static final int LONGEST = 1 << 30;

  public Texts {
    if (ids.size() != texts.size()) {
      throw new IllegalArgumentException("%d ids for %d texts".formatted(ids.size(), texts.size()));
    }
  }

  public void write(Path csv) throws IOException {
    write(Files.newOutputStream(csv));
  }

  /** Closes the stream. */
  public void write(OutputStream csv) throws IOException {
    try (CsvWriter out = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(csv)) {
      out.writeRecord(HEADER);
      for (int item = 0; item < ids.size(); item++) {
        out.writeRecord(ids.get(item), texts.get(item));
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  public static Texts read(Path csv) throws IOException {
    return read(csv, _ -> true);
  }

  /** Only the items at the wanted positions. */
  public static Texts read(Path csv, IntPredicate wanted) throws IOException {
    var ids = new ArrayList<String>();
    var texts = new ArrayList<String>();
    try (CsvReader<CsvRecord> in = open(csv)) {
      var rows = in.iterator();
      if (!rows.hasNext() || !rows.next().getFields().equals(HEADER)) {
        throw new IOException(csv + " does not start with id,text");
      }
      for (int item = 0; rows.hasNext(); item++) {
        var row = rows.next();
        if (wanted.test(item)) {
          ids.add(row.getField(0));
          texts.add(row.getField(1));
        }
      }
    } catch (CsvParseException | UncheckedIOException e) {
      throw new IOException(csv + " is damaged", e);
    }
    return new Texts(ids, texts);
  }

  /** The header and then each item, for a reader that holds one at a time. */
  public static CsvReader<CsvRecord> open(Path csv) throws IOException {
    var handler =
        CsvRecordHandler.of(limits -> limits.maxRecordSize(LONGEST).maxFieldSize(LONGEST));
    return CsvReader.builder().allowUnclosedQuote(false).maxBufferSize(LONGEST).build(handler, csv);
  }
}
