package org.holdout.scoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.holdout.protocol.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class MetricTest {
  /**
   * Each letter is a label. The scores are scikit-learn 1.9's, with labels=scored and
   * zero_division=0. The first and the last scored class are the chosen ones.
   */
  record Recorded(
      String name,
      String labels,
      String scored,
      String gold,
      String predictions,
      List<Double> probabilities,
      Scores scores) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Recorded> recorded() throws IOException {
    try (var lines = MetricTest.class.getResourceAsStream("scikit-learn.jsonl")) {
      return new String(lines.readAllBytes(), UTF_8)
          .lines()
          .map(line -> Json.read(line, Recorded.class));
    }
  }

  @ParameterizedTest
  @MethodSource("recorded")
  void agreesWithScikitLearn(Recorded run) {
    var labels = new LabelSet(letters(run.labels), Map.of());
    List<String> scored = letters(run.scored);
    Scores scores =
        Scores.of(
            Tally.of(
                Classes.named(labels, scored)
                    .choosing(List.of(scored.getFirst(), scored.getLast())),
                positions(run.gold),
                positions(run.predictions),
                run.probabilities.stream().mapToDouble(value -> value).toArray(),
                _ -> true));

    assertThat(run.scores.metrics()).containsOnlyKeys(Metric.values());
    assertThat(scores)
        .usingRecursiveComparison()
        .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-14, Double.class)
        .isEqualTo(run.scores);
    assertThat(Json.read(Json.write(scores), Scores.class)).isEqualTo(scores);
  }

  @ParameterizedTest
  @EnumSource
  void ignoresRowOrderAndLabelNames(Metric metric) {
    var random = new Random(1);
    for (int trial = 0; trial < 200; trial++) {
      int size = 2 + random.nextInt(8);
      short[] gold = draw(random, size, 1 + random.nextInt(200));
      short[] predictions = draw(random, size, gold.length);
      List<Integer> rows = shuffled(random, gold.length);
      List<Integer> names = shuffled(random, size);
      short[] movedGold = new short[gold.length];
      short[] movedPredictions = new short[gold.length];
      for (int row = 0; row < gold.length; row++) {
        movedGold[rows.get(row)] = names.get(gold[row]).shortValue();
        movedPredictions[rows.get(row)] = names.get(predictions[row]).shortValue();
      }
      double before = score(metric, classes(size).choosing(List.of("c0")), gold, predictions);
      double after =
          score(
              metric,
              classes(size).choosing(List.of("c" + names.getFirst())),
              movedGold,
              movedPredictions);

      assertThat(metric.canBe(before)).isTrue();
      assertThat(Ranking.ties(List.of(before, after), score -> score)).hasSize(1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void perfectPredictionsGetTheBestScore(Metric metric) {
    short[] gold = draw(new Random(2), 5, 500);
    assertThat(score(metric, classes(5).choosing(List.of("c1", "c3")), gold, gold))
        .isCloseTo(metric.lowerIsBetter() ? 0 : 1, within(1e-15));
  }

  @Test
  void constantPredictionsAreAveragedOverAllOfTheTracksClasses() {
    var random = new Random(3);
    for (int size = 2; size < 20; size++) {
      short[] gold = draw(random, size, 400);
      double share = IntStream.range(0, gold.length).filter(row -> gold[row] == 0).count() / 400.0;
      var metrics =
          Scores.of(ConfusionMatrix.of(classes(size), gold, new short[gold.length])).metrics();

      assertThat(metrics)
          .containsEntry(Metric.MCC, 0.0)
          .containsEntry(Metric.COHEN_KAPPA, 0.0)
          .doesNotContainKeys(Metric.LOG_LOSS, Metric.CHOSEN_F1);
      assertThat(metrics.get(Metric.ACCURACY)).isEqualTo(share);
      assertThat(metrics.get(Metric.MACRO_RECALL)).isCloseTo(1.0 / size, within(1e-15));
      assertThat(metrics.get(Metric.MACRO_PRECISION)).isCloseTo(share / size, within(1e-15));
      assertThat(metrics.get(Metric.MACRO_F1))
          .isCloseTo(2 * share / (1 + share) / size, within(1e-15));
    }
  }

  @Test
  void aMatrixSurvivesItsStoredForm() {
    var random = new Random(4);
    var matrix = ConfusionMatrix.of(classes(7), draw(random, 7, 30), draw(random, 7, 30));
    assertThat(Scores.of(ConfusionMatrix.ofCells(classes(7), matrix.cells())))
        .isEqualTo(Scores.of(matrix));
  }

  /** For a run that is sure of each of its predictions. */
  private static double score(Metric metric, Classes classes, short[] gold, short[] predictions) {
    double[] probabilities = new double[gold.length * classes.labels().size()];
    for (int item = 0; item < gold.length; item++) {
      probabilities[item * classes.labels().size() + predictions[item]] = 1;
    }
    return metric.of(Tally.of(classes, gold, predictions, probabilities, _ -> true)).orElseThrow();
  }

  private static List<String> letters(String text) {
    return text.chars().mapToObj(Character::toString).toList();
  }

  private static short[] positions(String letters) {
    short[] positions = new short[letters.length()];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = (short) (letters.charAt(i) - 'a');
    }
    return positions;
  }

  private static Classes classes(int size) {
    return Classes.all(
        new LabelSet(IntStream.range(0, size).mapToObj(i -> "c" + i).toList(), Map.of()));
  }

  private static short[] draw(Random random, int classes, int items) {
    short[] labels = new short[items];
    for (int i = 0; i < items; i++) {
      labels[i] = (short) random.nextInt(classes);
    }
    return labels;
  }

  private static List<Integer> shuffled(Random random, int size) {
    var order = new ArrayList<>(IntStream.range(0, size).boxed().toList());
    Collections.shuffle(order, random);
    return order;
  }
}
