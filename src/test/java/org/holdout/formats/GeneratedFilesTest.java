package org.holdout.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.holdout.formats.Fixtures.bytes;
import static org.holdout.formats.Fixtures.gzip;
import static org.holdout.formats.Fixtures.refusal;
import static org.holdout.formats.Fixtures.sheet;
import static org.holdout.formats.Fixtures.target;
import static org.holdout.formats.Fixtures.workbook;
import static org.holdout.formats.Fixtures.zip;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.holdout.protocol.Json;
import org.holdout.protocol.Refusal;
import org.holdout.scoring.LabelSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded random splits, written in random formats, whole and then damaged. */
class GeneratedFilesTest {
  private static final List<String> WORDS =
      List.of(
          "good", "film", "\"", "\"so\"", "a,b", ";", "'", "[1]", "{", "@me", "label", "0", "छान",
          "😀", "=");
  private static final List<LabelSet> LABEL_SETS =
      List.of(
          LabelSet.of("neg", "mixed feelings", "pos"),
          LabelSet.of("-1", "0", "1"),
          LabelSet.of("0", "1"));

  private enum Format {
    COMMA,
    SEMICOLON,
    TAB,
    BARE_TAB,
    JSON,
    JSON_LINES,
    XLSX
  }

  private final Fixtures files;

  GeneratedFilesTest(@TempDir Path folder) {
    files = new Fixtures(folder);
  }

  @Test
  void aWholeFileReadsAsItWasWritten() throws IOException {
    for (int seed = 0; seed < 700; seed++) {
      var run = new Run(seed);
      try {
        assertThat(files.predictions(run.file, run.target, ReadingHints.NONE).labels())
            .as("seed %d", seed)
            .isEqualTo(run.labels);
        LabelledItems items = files.dataset(run.file, Columns.AUTO);
        assertThat(items.labels()).as("seed %d", seed).isEqualTo(run.column(2));
        assertThat(items.texts()).as("seed %d", seed).isEqualTo(run.column(1));
      } catch (Refusal refusal) {
        throw new AssertionError("seed " + seed + ": " + refusal.problem().text(), refusal);
      }
    }
  }

  @Test
  void aFileThatLostOrRepeatsARowIsNeverAccepted() throws IOException {
    for (int seed = 0; seed < 300; seed++) {
      var run = new Run(seed);
      List<String> removed = run.rows.remove(run.random.nextInt(run.rows.size()));
      if (seed % 2 == 0) {
        run.rows.add(run.rows.getFirst());
      }
      byte[] content = run.write();

      assertThat(refusal(() -> files.predictions(content, run.target, ReadingHints.NONE)).faults())
          .as("seed %d without %s", seed, removed)
          .isNotEmpty();
    }
  }

  @Test
  void damageEndsInARefusalOrTouchesOneLabelAtMost() throws IOException {
    byte[] noise = "\"\t,;\n\r{}[]:\\\0\u00ff x".getBytes(ISO_8859_1);
    int refused = 0;
    for (int seed = 0; seed < 2000; seed++) {
      var run = new Run(seed);
      int at = run.random.nextInt(run.file.length);
      byte[] content = Arrays.copyOf(run.file, seed % 5 == 0 ? at + 1 : run.file.length);
      content[at] = noise[run.random.nextInt(noise.length)];
      try {
        assertThat(files.dataset(content, Columns.AUTO).ids()).doesNotHaveDuplicates();
      } catch (Refusal refusal) {
        assertThat(refusal.problem().faults()).as("seed %d", seed).isNotEmpty();
      }
      try {
        short[] read = files.predictions(content, run.target, ReadingHints.NONE).labels();
        assertThat(IntStream.range(0, read.length).filter(item -> read[item] != run.labels[item]))
            .as("seed %d", seed)
            .hasSizeLessThan(2);
      } catch (Refusal refusal) {
        refused++;
      }
    }
    assertThat(refused).isBetween(500, 1900);
  }

  /** A split, and a shuffled file of predictions for it. */
  private static final class Run {
    final Random random;
    final Format format;
    final Target target;
    final short[] labels;
    final List<List<String>> rows = new ArrayList<>();
    final byte[] file;

    Run(int seed) throws IOException {
      random = new Random(seed * 0x9E3779B97F4A7C15L);
      format = List.of(Format.values()).get(seed % Format.values().length);
      LabelSet labelSet = LABEL_SETS.get(random.nextInt(LABEL_SETS.size()));
      String prefix = random.nextBoolean() ? "" : "item_";
      labels = new short[20 + random.nextInt(30)];
      for (int item = 0; item < labels.length; item++) {
        labels[item] = (short) random.nextInt(labelSet.size());
        rows.add(List.of(prefix + item, text(item), labelSet.name(labels[item])));
      }
      target = target(column(0), column(1), labelSet);
      Collections.shuffle(rows, random);
      file = write();
    }

    private String text(int item) {
      String gap = format != Format.BARE_TAB && random.nextInt(5) == 0 ? "\t\n" : " ";
      String text = word() + " no" + item + gap + word();
      // Without quoting, a text in quotes cannot be told from a quoted text.
      return format == Format.BARE_TAB && text.startsWith("\"") && text.endsWith("\"")
          ? text + "."
          : text;
    }

    private String word() {
      return WORDS.get(random.nextInt(WORDS.size()));
    }

    List<String> column(int position) {
      return rows.stream().map(row -> row.get(position)).toList();
    }

    byte[] write() throws IOException {
      var order = new ArrayList<>(random.nextBoolean() ? List.of(0, 1, 2) : List.of(1, 2));
      Collections.shuffle(order, random);
      List<String> names = order.stream().map(List.of("id", "text", "label")::get).toList();
      List<List<String>> body =
          rows.stream().map(row -> order.stream().map(row::get).toList()).toList();
      var table = new ArrayList<>(body);
      if (random.nextBoolean()) {
        table.addFirst(names);
      }
      byte[] content =
          switch (format) {
            case COMMA -> delimited(table, ",");
            case SEMICOLON -> delimited(table, ";");
            case TAB, BARE_TAB -> delimited(table, "\t");
            case JSON ->
                bytes(body.stream().map(row -> object(names, row)).collect(joining(",", "[", "]")));
            case JSON_LINES ->
                bytes(body.stream().map(row -> object(names, row)).collect(joining("\n")));
            case XLSX -> workbook(sheet(table));
          };
      return switch (random.nextInt(8)) {
        case 0 -> gzip(content);
        case 1 -> zip(Map.of("run", content));
        default -> content;
      };
    }

    private byte[] delimited(List<List<String>> table, String separator) {
      return bytes(
          table.stream()
              .map(row ->
                  row.stream().map(cell -> field(cell, separator)).collect(joining(separator)))
              .collect(joining(random.nextBoolean() ? "\n" : "\r\n")));
    }

    private String field(String cell, String separator) {
      boolean special = cell.contains(separator) || cell.contains("\"") || cell.contains("\n");
      return special && format != Format.BARE_TAB ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
    }

    private static String object(List<String> names, List<String> row) {
      return IntStream.range(0, names.size())
          .mapToObj(i -> Json.write(names.get(i)) + ":" + Json.write(row.get(i)))
          .collect(joining(",", "{", "}"));
    }
  }
}
