package org.holdout.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.holdout.protocol.Fault;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Problem;
import org.holdout.protocol.Refusal;
import org.holdout.scoring.Classes;
import org.holdout.scoring.LabelSet;

/** Makes small files in each format, and reads them from a test's folder. */
record Fixtures(Path folder, Limits limits) {
  Fixtures(Path folder) {
    this(folder, Limits.fromEnvironment());
  }

  static Target target(List<String> ids, List<String> texts, LabelSet labels) {
    return new Target(
        ItemIndex.of(new Texts(ids, texts), List.of()), Classes.all(labels), null, false, Map::of);
  }

  Path file(byte[] content) throws IOException {
    return Files.write(folder.resolve("file"), content);
  }

  ReadPredictions predictions(byte[] content, Target target, ReadingHints hints)
      throws IOException {
    return new PredictionReader(limits).read(file(content), "run.csv", target, hints);
  }

  ReadPredictions predictions(String content, Target target) throws IOException {
    return predictions(bytes(content), target, ReadingHints.NONE);
  }

  LabelledItems dataset(byte[] content, Columns columns) throws IOException {
    return new DatasetReader(limits).read(file(content), "test.csv", columns);
  }

  LabelledItems dataset(String content) throws IOException {
    return dataset(bytes(content), Columns.AUTO);
  }

  static Problem refusal(ThrowingCallable reading) {
    Refusal refusal = catchThrowableOfType(Refusal.class, reading);
    assertThat(refusal).as("the refusal").isNotNull();
    return refusal.problem();
  }

  static List<String> kinds(Problem problem) {
    return problem.faults().stream().map(Fault::kind).toList();
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  static byte[] gzip(byte[] content) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }

  static byte[] zip(Map<String, byte[]> files) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ZipOutputStream(bytes)) {
      for (String name : files.keySet().stream().sorted().toList()) {
        var entry = new ZipEntry(name);
        entry.setTime(1_000_000_000_000L);
        out.putNextEntry(entry);
        out.write(files.get(name));
      }
    }
    return bytes.toByteArray();
  }

  /** The rows of a sheet, from lines of cells between commas. Numbers are stored as numbers. */
  static String sheet(String lines) {
    return sheet(lines.lines().map(line -> Arrays.asList(line.split(",", -1))).toList());
  }

  static String sheet(List<List<String>> rows) {
    var xml = new StringBuilder();
    for (int row = 1; row <= rows.size(); row++) {
      xml.append("<row r='%d'>".formatted(row));
      char column = 'A';
      for (String cell : rows.get(row - 1)) {
        String escaped = cell.replace("&", "&amp;").replace("<", "&lt;");
        xml.append("<c r='%c%d'".formatted(column++, row))
            .append(
                Cells.isNumber(cell)
                    ? "><v>%s</v></c>".formatted(cell)
                    : " t='inlineStr'><is><t>%s</t></is></c>".formatted(escaped));
      }
      xml.append("</row>");
    }
    return xml.toString();
  }

  static byte[] workbook(String... sheets) throws IOException {
    return zip(workbookParts(sheets));
  }

  static Map<String, byte[]> workbookParts(String... sheets) {
    String office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    var files = new LinkedHashMap<String, byte[]>();
    var listed = new StringBuilder();
    var related = new StringBuilder();
    for (int i = 1; i <= sheets.length; i++) {
      listed.append("<sheet name='Sheet%d' sheetId='%<d' r:id='r%<d'/>".formatted(i));
      related.append(
          "<Relationship Id='r%d' Target='worksheets/sheet%<d.xml' Type='%s/worksheet'/>"
              .formatted(i, office));
      files.put(
          "xl/worksheets/sheet%d.xml".formatted(i),
          bytes("<worksheet><sheetData>" + sheets[i - 1] + "</sheetData></worksheet>"));
    }
    files.put(
        "[Content_Types].xml",
        bytes(
            "<Types><Override PartName='/xl/workbook.xml' ContentType='application/"
                + "vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml'/></Types>"));
    files.put(
        "xl/workbook.xml",
        bytes("<workbook xmlns:r='%s'><sheets>%s</sheets></workbook>".formatted(office, listed)));
    files.put(
        "xl/_rels/workbook.xml.rels", bytes("<Relationships>" + related + "</Relationships>"));
    return files;
  }
}
