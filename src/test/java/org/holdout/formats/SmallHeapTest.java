package org.holdout.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.holdout.formats.Fixtures.bytes;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;
import org.holdout.scoring.LabelSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files past the default limits are refused by a JVM whose heap could not hold them. */
class SmallHeapTest {
  private static final int MB = (int) Limits.MB;
  private static final String SHEET = "xl/worksheets/sheet1.xml";
  private static final String STRINGS = "xl/sharedStrings.xml";
  private static final String CELL = "<worksheet><sheetData><row r='1'><c r='A1' ";

  @TempDir private Path folder;

  /** Prints what each reader says to the file. */
  static final class Child {
    private Child() {}

    static void main(String[] arguments) throws IOException {
      Limits limits = Limits.fromEnvironment();
      Path file = Path.of(arguments[0]);
      Target target = Fixtures.target(List.of("1"), List.of("a text"), LabelSet.of("a", "b"));
      report(() -> new DatasetReader(limits).read(file, "file", Columns.AUTO));
      report(() -> new PredictionReader(limits).read(file, "file", target, ReadingHints.NONE));
    }

    private static void report(IORunnable reading) throws IOException {
      try {
        reading.run();
        System.out.println("accepted");
      } catch (Refusal refusal) {
        System.out.println(refusal.problem().text().replace('\n', ' '));
      }
    }
  }

  @Test
  void archivesThatUnpackToGigabytes() throws Exception {
    byte[] member = Fixtures.gzip(bytes("1,a\n".repeat(MB)));
    assertRefused(
        "larger than 500 MB unpacked",
        out -> {
          for (int i = 0; i < 1000; i++) {
            out.write(member);
          }
        });
    assertRefused(
        "larger than 500 MB unpacked", zip(Map.of(), "run.csv", repeated("", "1,a\n", 600)));
    assertRefused(
        "larger than 500 MB unpacked", workbook(SHEET, repeated("<worksheet>", " ", 600)));
  }

  @Test
  void archiveOfCountlessEntries() throws Exception {
    assertRefused(
        "more than 1000 archive entries",
        out -> {
          var zip = new ZipOutputStream(out);
          for (int i = 0; i < 400_000; i++) {
            zip.putNextEntry(new ZipEntry(i + "/"));
          }
          zip.finish();
        });
  }

  @Test
  void workbooksThatTheLibraryWouldHoldWhole() throws Exception {
    assertRefused(
        "too much text", workbook(STRINGS, repeated("<sst>", "<si><t>word</t></si>", 300)));
    assertRefused("a field of more", workbook(STRINGS, repeated("<sst><si><t>", "x", 300)));
    assertRefused("a field of more", workbook(SHEET, repeated(CELL + "s='", "1", 300)));
    assertRefused(
        "a number of more",
        workbook(SHEET, out -> out.write(bytes(CELL + "><v>" + "1".repeat(MB) + "</v>"))));
    assertRefused("too complex", workbook(SHEET, repeated("", "<a>", 300)));
  }

  @Test
  void endlessLines() throws Exception {
    String field = "x".repeat(MB / 2);
    assertRefused("a field of more", repeated("", "x", 300));
    assertRefused("a field of more", repeated("id,label\n1,\"", "x,y\n", 300));
    assertRefused("a row of more", repeated("", field + "\t", 300));
    assertRefused("16384 columns", repeated("", ",", 300));
  }

  @Test
  void endlessBlankRows() throws Exception {
    assertRefused("more than 5000000 rows", repeated("", " \n", 100));
  }

  @Test
  void endlessJson() throws Exception {
    String field = '"' + "x".repeat(MB / 2) + '"';
    assertRefused("a field of more", repeated("{\"id\":1}\n{\"id\":\"", "x", 300));
    assertRefused("a row of more", repeated("[1]\n[", field + ",", 300));
    assertRefused(
        "a row of more", numbered("{\"id\":1}\n{", i -> "\"%d\":%s,".formatted(i, field), 600));
    assertRefused("JSON is broken", repeated("", "[", 300));
    assertRefused("JSON is broken", repeated("", "{\"label\":", 300));
  }

  @Test
  void endlessConllItem() throws Exception {
    assertRefused("a field of more", repeated("meta\t1\ta\n", "word\tEng\n", 300));
  }

  @Test
  void tooManyRowsThatAreSoundEach() throws Exception {
    assertRefused(
        "more than 5000000 rows", numbered("id,text,label\n", i -> i + ",a text,a\n", 5_000_001));
  }

  private void assertRefused(String cause, IOConsumer<OutputStream> content) throws Exception {
    Path file = folder.resolve("file");
    try (var out = new BufferedOutputStream(Files.newOutputStream(file))) {
      content.accept(out);
    }
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                file.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();

    assertThat(new String(child.getInputStream().readAllBytes(), UTF_8).lines())
        .hasSize(2)
        .allSatisfy(answer -> assertThat(answer).contains(cause));
    assertThat(child.waitFor()).isZero();
  }

  private static IOConsumer<OutputStream> repeated(String start, String unit, int megabytes) {
    String block = unit.repeat(Math.ceilDiv(MB, unit.length()));
    return numbered(start, _ -> block, megabytes);
  }

  private static IOConsumer<OutputStream> numbered(
      String start, IntFunction<String> part, int count) {
    return out -> {
      out.write(bytes(start));
      for (int i = 0; i < count; i++) {
        out.write(bytes(part.apply(i)));
      }
    };
  }

  private static IOConsumer<OutputStream> workbook(String part, IOConsumer<OutputStream> content) {
    return zip(Fixtures.workbookParts(Fixtures.sheet("id,label\n1,a")), part, content);
  }

  private static IOConsumer<OutputStream> zip(
      Map<String, byte[]> others, String name, IOConsumer<OutputStream> content) {
    return out -> {
      var zip = new ZipOutputStream(out);
      zip.setLevel(Deflater.BEST_SPEED);
      for (Map.Entry<String, byte[]> other : others.entrySet()) {
        if (!other.getKey().equals(name)) {
          zip.putNextEntry(new ZipEntry(other.getKey()));
          zip.write(other.getValue());
        }
      }
      zip.putNextEntry(new ZipEntry(name));
      content.accept(zip);
      zip.finish();
    };
  }
}
