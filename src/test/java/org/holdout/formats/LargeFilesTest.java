package org.holdout.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.holdout.formats.Fixtures.bytes;
import static org.holdout.formats.Fixtures.refusal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.holdout.protocol.Limits;
import org.holdout.scoring.Classes;
import org.holdout.scoring.LabelSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files large enough to be read ahead, with what matters far past the sampled rows. */
class LargeFilesTest {
  private static final int ROWS = 100_000;
  private static final LabelSet LABELS = LabelSet.of("no", "yes");
  private static final String HEADER = "id\ttext\tlabel\n";
  private static final String GOLD = table(LargeFilesTest::row);

  private Fixtures files;

  @BeforeEach
  void open(@TempDir Path folder) {
    files = new Fixtures(folder);
  }

  private static String row(int item) {
    return "t" + item + "\tthe text of item " + item + (item % 3 == 0 ? "\tyes\n" : "\tno\n");
  }

  private static String table(IntFunction<String> row) {
    return IntStream.range(0, ROWS).mapToObj(row).collect(joining("", HEADER, ""));
  }

  @Test
  void goldWithoutItsTextsStillChecksThem() throws IOException {
    Gold gold =
        new DatasetReader(files.limits())
            .readGold(files.file(bytes(GOLD)), "gold", Columns.AUTO, true);
    var target = new Target(gold.index(), Classes.all(LABELS), null, false, Map::of);
    String reversed = table(item -> row(ROWS - 1 - item));
    String renumbered = table(item -> row(ROWS - 1 - item).replaceFirst("\\d+", "" + item));

    ReadPredictions byId = files.predictions(reversed, target);
    ReadPredictions byText = files.predictions(renumbered, target);

    assertThat(byId.labels()).isEqualTo(gold.items().gold(LABELS)).isEqualTo(byText.labels());
    assertThat(byText.receipt().matching()).isEqualTo("by text");
  }

  @Test
  void lateQuotesDecideHowTheEarlyOnesAreRead() throws IOException {
    String start = GOLD.replace("\tthe text of item 0\t", "\t\"quoted\"\t");

    assertThat(files.dataset(start).texts()).startsWith("quoted").hasSize(ROWS);
    assertThat(files.dataset(start + "x\t\"bare\" quote\tno\n").texts())
        .startsWith("\"quoted\"")
        .hasSize(ROWS + 1);
    assertThat(files.dataset(start + "x\t\"opens\tno\ny\tcloses\"\tyes\n").texts())
        .startsWith("\"quoted\"")
        .hasSize(ROWS + 2);
  }

  @Test
  void faultsAndLimitsOfEitherThreadAreReported() {
    var fewRows =
        new Fixtures(files.folder(), new Limits(10 * Limits.MB, 5000, 100, 10, 0, 5, 0, 0, 0));

    assertThat(refusal(() -> files.dataset(GOLD + row(7))).text()).contains("'t7' on line 100002");
    assertThat(refusal(() -> files.dataset(GOLD.replace('\t', ',') + "x,\"open")).text())
        .contains("line 100002 has a quoted field");
    assertThat(refusal(() -> fewRows.dataset(GOLD)).text()).contains("more than 5000 rows");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "id,label/1,no|false",
        "Uid;Predicted label/1;no|false",
        "id,text,label/1,a,no|true",
        "id,label/1,no,a text|true",
        "text,label/a,no|true",
        "1,no/2,yes|true"
      })
  void onlyPlainIdsAndLabelsDoWithoutTheTexts(String lines, boolean mayHaveTexts)
      throws IOException {
    Path file = files.file(bytes(lines.replace('/', '\n')));

    assertThat(new PredictionReader(files.limits()).mayHaveTexts(file, "run"))
        .isEqualTo(mayHaveTexts);
  }
}
