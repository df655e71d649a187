package org.holdout.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.holdout.Shared;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;
import org.holdout.scoring.Classes;
import org.holdout.scoring.ConfusionMatrix;
import org.holdout.scoring.LabelSet;
import org.holdout.scoring.Metric;
import org.holdout.scoring.Tally;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Published datasets, and the prediction files that real entrants made for them. */
class RealFilesTest {
  private static final Limits LIMITS = Limits.fromEnvironment();

  /** What a refusal must say, by the recorded cause. */
  private static final Map<String, List<String>> CAUSES =
      Map.of(
          "labels are numeric codes that the track does not define",
          List.of("an unknown label", "--map"),
          "labels Not and Off are unknown, and 3401 ids are missing",
          List.of("'Not' on line 2", "'Off'", "3401 ids are missing"),
          "most ids are not in this split",
          List.of("an id that is not in this split"),
          "id 25183 is missing",
          List.of("1 id is missing: '25183'"),
          "4736 rows without ids, where the split has 2998",
          List.of("4736 rows without ids", "2998 items"));

  @TestFactory
  Stream<DynamicTest> everyPredictionFileGetsItsVerdict() throws IOException {
    try (var expected =
        CsvReader.builder().ofNamedCsvRecord(Shared.data("predictions/expected.csv"))) {
      List<NamedCsvRecord> rows = expected.stream().toList();
      assertThat(rows).hasSize(42);
      return rows.stream().map(row -> dynamicTest(row.getField("file"), () -> check(row)));
    }
  }

  private static void check(NamedCsvRecord expected) throws IOException {
    LabelledItems items = dataset(expected.getField("gold"));
    Path file = Shared.data("predictions/" + expected.getField("file"));
    if (expected.getField("verdict").equals("refuse")) {
      Refusal refusal = catchThrowableOfType(Refusal.class, () -> read(file, items));
      assertThat(refusal.problem().text()).contains(CAUSES.get(expected.getField("cause")));
      return;
    }
    LabelSet labels = LabelledItems.labelsOf(List.of(items), LIMITS);
    var matrix =
        ConfusionMatrix.of(Classes.all(labels), items.gold(labels), read(file, items).labels());
    for (String key :
        List.of("accuracy", "macro_f1", "weighted_f1", "macro_precision", "macro_recall")) {
      assertThat(Metric.withKey(key).orElseThrow().of(new Tally(matrix, null)).orElseThrow())
          .as(key)
          .isCloseTo(Double.parseDouble(expected.getField(key)), within(1e-9));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "mahasent/tweets-test.csv, 0, -1=750 0=750 1=750",
    "mahasent/tweets-valid.csv, 0, -1=500 0=500 1=500",
    "mahasent/tweets-extra.csv, 0, -1=159 1=2355",
    "mahasent/derived/train-fragment.csv, 0, -1=530 0=579 1=371",
    "sentimix-hinglish/Hinglish_train_14k_split_conll.txt, 4330, negative=4102 neutral=5264 positive=4634",
    "sentimix-hinglish/Hinglish_dev_3k_split_conll.txt, 30258, negative=890 neutral=1128 positive=982",
    "sentimix-spanglish/Spanglish_train.conll, 1, negative=2023 neutral=3974 positive=6005",
    "sentimix-spanglish/Spanglish_dev.conll, 1, negative=506 neutral=994 positive=1498",
    "joshi-2016-hi-en/IIITH_Codemixed.txt, 1, 0=570 1=1957 2=1352",
    "sentimix-hinglish/Hinglish_test_labels.txt, 20803, negative=900 neutral=1100 positive=1000",
    "dravidian-2021-tamil/tamil_sentiment_full_train.tsv, 0, Mixed_feelings=4020 Negative=4271 not-Tamil=1667 Positive=20070 unknown_state=5628",
    "dravidian-2021-tamil/tamil_sentiment_full_dev.tsv, 0, Mixed_feelings=438 Negative=480 not-Tamil=176 Positive=2257 unknown_state=611",
    "dravidian-2021-tamil/tamil_sentiment_full_test_withlabels.tsv, Tam_1, Mixed_feelings=470 Negative=477 not-Tamil=244 Positive=2546 unknown_state=665",
    "dravidian-2021-malayalam/Mal_sentiment_full_train.tsv, 0, Mixed_feelings=926 Negative=2105 not-malayalam=1157 Positive=6421 unknown_state=5279",
    "dravidian-2021-malayalam/Mal_sentiment_full_dev.tsv, 0, Mixed_feelings=102 Negative=237 not-malayalam=141 Positive=706 unknown_state=580",
    "dravidian-2021-malayalam/malayalam_sentiment_full_test_withlabels.tsv, Mal_1, Mixed_feelings=134 Negative=258 not-malayalam=147 Positive=780 unknown_state=643",
    "dravidian-2021-kannada/kannada_sentiment_full_train.tsv, 0, Mixed feelings=574 Negative=1188 not-Kannada=916 Positive=2823 unknown state=711",
    "dravidian-2021-kannada/kannada_sentiment_full_dev.tsv, 0, Mixed feelings=52 Negative=139 not-Kannada=110 Positive=321 unknown state=69",
    "dravidian-2021-kannada/kannada_sentiment_full_test_withlabels.tsv, Kan_1, Mixed feelings=65 Negative=157 not-Kannada=110 Positive=374 unknown state=62",
  })
  void datasetsHaveTheirPublishedCounts(String file, String firstId, String counts)
      throws IOException {
    LabelledItems items = dataset(file);
    LabelSet labels = LabelledItems.labelsOf(List.of(items), LIMITS);

    assertThat(items.ids().getFirst()).isEqualTo(firstId);
    assertThat(
            ReadPredictions.ofModel(items.gold(labels), Classes.all(labels))
                .receipt()
                .counts()
                .entrySet()
                .stream()
                .map(Object::toString)
                .collect(joining(" ")))
        .isEqualTo(counts);
  }

  @ParameterizedTest
  @CsvSource({
    "dravidian-2021-tamil/tamil_sentiment_full_test_withoutlabels.tsv, Tam_1, 4402",
    "dravidian-2021-malayalam/Mal_sentiment_full_test_withoutlabels.tsv, Mal_1, 1962",
    "dravidian-2021-kannada/kannada_sentiment_full_test_withoutlabels.tsv, Kan_1, 768",
    "sentimix-hinglish/Hinglish_test_unalbelled_conll_updated.txt, 20803, 3000",
    "sentimix-spanglish/Spanglish_test_conll_unlabeled.txt, 1, 3789",
  })
  void unlabelledTestFilesGiveTheirTexts(String name, String firstId, int count)
      throws IOException {
    Texts texts =
        new DatasetReader(LIMITS).readTexts(Shared.data("datasets/" + name), name, Columns.AUTO);

    assertThat(texts.ids()).hasSize(count).startsWith(firstId);
  }

  @Test
  void hinglishTestSetTakesItsLabelsFromTheSecondFile() throws IOException {
    String labels = "sentimix-hinglish/Hinglish_test_labels.txt";
    Path conll =
        Shared.data("datasets/sentimix-hinglish/Hinglish_test_unalbelled_conll_updated.txt");

    LabelledItems items =
        new DatasetReader(LIMITS)
            .read(conll, "test", Columns.AUTO, Shared.data("datasets/" + labels), labels);

    assertThat(items.ids()).hasSize(3000).endsWith("25183");
    assertThat(items.labels()).isEqualTo(dataset(labels).labels());
    assertThat(items.tags())
        .map(tags -> tags.split(" ", -1).length)
        .isEqualTo(items.texts().stream().map(text -> text.split(" ", -1).length).toList());
    Path run = Shared.data("predictions/sentimix-hinglish/course-mbert-test.results");
    assertThat(read(run, items).labels()).isEqualTo(read(run, dataset(labels)).labels());
  }

  @Test
  void joshiReadsByPosition() throws IOException {
    String name = "joshi-2016-hi-en/IIITH_Codemixed.txt";

    LabelledItems items =
        new DatasetReader(LIMITS)
            .read(Shared.data("datasets/" + name), name, new Columns("1", "2", "3"));

    assertThat(items.labels()).hasSize(3879).isEqualTo(dataset(name).labels());
  }

  @Test
  void rowNumbersNameTheItemsOfASplitWithoutIds() throws IOException {
    Path file = Shared.data("models/bert-tiny/expected.csv");

    short[] labels = read(file, dataset("mahasent/tweets-test.csv")).labels();

    assertThat(IntStream.range(0, labels.length).mapToObj(row -> row + "," + (labels[row] - 1)))
        .containsExactlyElementsOf(Files.readAllLines(file).subList(1, 2251));
  }

  private static ReadPredictions read(Path file, LabelledItems items) throws IOException {
    Classes classes = Classes.all(LabelledItems.labelsOf(List.of(items), LIMITS));
    ItemIndex index = ItemIndex.of(new Texts(items.ids(), items.texts()), List.of());
    return new PredictionReader(LIMITS)
        .read(file, "run", new Target(index, classes, null, false, Map::of), ReadingHints.NONE);
  }

  private static LabelledItems dataset(String name) throws IOException {
    return new DatasetReader(LIMITS).read(Shared.data("datasets/" + name), name, Columns.AUTO);
  }
}
