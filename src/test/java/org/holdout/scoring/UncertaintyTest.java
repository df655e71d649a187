package org.holdout.scoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UncertaintyTest {
  /** The classes of the Kannada test split. */
  private static final int[] SIZES = {374, 157, 110, 65, 62};

  private static final Classes FIVE = Classes.all(LabelSet.of("a", "b", "c", "d", "e"));
  private static final int ROUNDS = 1000;

  private final Random random = new Random(9);

  private short[] gold(int[] sizes, int items) {
    int[] all =
        IntStream.range(0, sizes.length)
            .flatMap(label -> IntStream.range(0, sizes[label]).map(_ -> label))
            .toArray();
    short[] gold = new short[items];
    IntStream.range(0, items).forEach(item -> gold[item] = (short) all[random.nextInt(all.length)]);
    return gold;
  }

  private short[] run(short[] gold, double known) {
    short[] run = gold.clone();
    for (int item = 0; item < run.length; item++) {
      run[item] = random.nextDouble() < known ? run[item] : (short) random.nextInt(5);
    }
    return run;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 768, 5_000_000})
  void headsHaveTheRightMeanAndVariance(int coins) {
    Draws heads = Draws.heads(coins, Draws.seeded());

    assertMoments(IntStream.generate(heads::next).limit(200_000).toArray(), coins, 0.5);
  }

  @ParameterizedTest
  @ValueSource(ints = {30, 768, 200_000})
  void aResampleHasAllItemsAndEachCellIsBinomial(int items) {
    int[] cells = {1, items / 3, items - 1 - items / 3};
    List<int[]> drawn = Stream.generate(new Bootstrap(cells)::next).limit(200_000).toList();

    assertThat(drawn.stream().map(each -> IntStream.of(each).sum()).distinct())
        .containsExactly(items);
    IntStream.range(0, 3)
        .forEach(cell ->
            assertMoments(
                drawn.stream().mapToInt(each -> each[cell]).toArray(),
                items,
                (double) cells[cell] / items));
  }

  private static void assertMoments(int[] draws, int trials, double chance) {
    double variance = trials * chance * (1 - chance);
    assertThat(IntStream.of(draws).average().orElseThrow())
        .isCloseTo(trials * chance, within(0.01 * Math.sqrt(variance)));
    assertThat(
            IntStream.of(draws)
                .mapToDouble(draw -> Math.pow(draw - trials * chance, 2))
                .average()
                .orElseThrow())
        .isCloseTo(variance, within(0.03 * variance));
  }

  /**
   * The classes of the test splits of Kannada, Malayalam, Tamil, MahaSent and SentiMix Hinglish.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "374 157 110 65 62",
        "780 643 258 147 134",
        "2546 665 477 470 244",
        "750 750 750",
        "1100 1000 900"
      })
  void intervalsCoverTheTrueFigureAndEqualRunsSeldomDiffer(String classes) {
    int[] sizes = Stream.of(classes.split(" ")).mapToInt(Integer::parseInt).toArray();
    Classes all = Classes.named(FIVE.labels(), FIVE.names().subList(0, sizes.length));
    short[] population = gold(sizes, 2_000_000);
    double truth =
        Metric.MACRO_F1.of(ConfusionMatrix.of(all, population, run(population, 0.5)).counts());
    int covered = 0;
    int significant = 0;
    for (int round = 0; round < ROUNDS; round++) {
      short[] gold = gold(sizes, IntStream.of(sizes).sum());
      short[] run = run(gold, 0.5);
      Interval interval =
          Interval.of(ConfusionMatrix.of(all, gold, run), List.of(Metric.MACRO_F1), 600)
              .get(Metric.MACRO_F1);
      covered += interval.place(truth).equals("inside") ? 1 : 0;
      significant +=
          new PairedRuns(all, gold, run, run(gold, 0.5), _ -> true).pValue(Metric.MACRO_F1, 400)
                  < 0.05
              ? 1
              : 0;
    }
    System.out.printf(
        "Classes of %s: %d of %d covered, %d significant%n", classes, covered, ROUNDS, significant);

    assertThat((double) covered / ROUNDS).isBetween(0.925, 0.975);
    assertThat((double) significant / ROUNDS).isBetween(0.025, 0.075);
  }

  @Test
  void amongEqualRunsAllCouldBeFirstNineteenTimesInTwenty() {
    int parted = 0;
    for (int round = 0; round < 400; round++) {
      short[] gold = gold(SIZES, 768);
      List<short[]> runs = Stream.generate(() -> run(gold, 0.5)).limit(8).toList();
      parted +=
          RankRange.among(FIVE, gold, runs, _ -> true, Metric.WEIGHTED_F1, 500).stream()
                  .allMatch(RankRange::couldBeFirst)
              ? 0
              : 1;
    }
    System.out.printf("Equal runs were parted in %d of 400 boards%n", parted);

    assertThat(parted / 400.0).isBetween(0.02, 0.08);
  }

  @Test
  void rankRangesPartClearGapsAndNotCopies() {
    short[] gold = gold(SIZES, 768);
    short[] good = run(gold, 0.7);
    List<short[]> runs = List.of(run(gold, 0.2), good, gold, good, run(gold, 0.7));

    assertThat(RankRange.among(FIVE, gold, runs, _ -> true, Metric.MACRO_F1, 2000))
        .containsExactly(
            new RankRange(5, 5),
            new RankRange(2, 4),
            new RankRange(1, 1),
            new RankRange(2, 4),
            new RankRange(2, 4));
    assertThat(RankRange.among(FIVE, gold, runs, item -> item < 40, Metric.MACRO_F1, 2000))
        .as("with tiny classes")
        .isEmpty();
  }

  @Test
  void aCurveKeepsEqualProbabilitiesTogetherAndItsStepsApart() {
    Classes two = Classes.all(LabelSet.of("no", "yes"));
    short[] gold = {1, 1, 0, 1, 0, 0};
    double[] probabilities = {0.1, 0.9, 0.2, 0.8, 0.2, 0.8, 0.6, 0.4, 0.7, 0.3, 0.9, 0.1};
    IntFunction<List<String>> curve =
        step ->
            RocCurve.of(two, gold, probabilities, IntStream.range(0, 6).toArray(), step)
                .getLast()
                .points()
                .stream()
                .map(at ->
                    Math.round(3 * at.falsePositives()) + "," + Math.round(3 * at.truePositives()))
                .toList();

    assertThat(curve.apply(1)).containsExactly("0,0", "0,1", "1,2", "1,3", "2,3", "3,3");
    assertThat(curve.apply(2)).containsExactly("0,0", "1,2", "3,3");
  }

  @Test
  void aRunDoesNotDifferFromItself() {
    short[] gold = gold(SIZES, 768);
    short[] run = run(gold, 0.5);

    var found = new PairedRuns(FIVE, gold, run, run, _ -> true).compare(Metric.WEIGHTED_F1, 1000);

    assertThat(List.of(found.pValue(), found.mcnemar())).containsOnly(1.0);
    assertThat(found.interval()).isEqualTo(new Interval(0, 0));
  }

  @Test
  void mcnemarsTestIsExactAndTinyClassesGetNoInterval() {
    short[] gold = new short[40];
    short[] one = new short[40];
    short[] other = new short[40];
    gold[39] = 2;
    Arrays.fill(one, 0, 2, (short) 1);
    Arrays.fill(other, 2, 10, (short) 1);
    var runs = new PairedRuns(FIVE, gold, one, other, _ -> true);

    assertThat(runs.compare(Metric.ACCURACY, 10).mcnemar())
        .isCloseTo(2 * (1 + 10 + 45) / 1024.0, within(1e-12));
    assertThat(runs.compare(Metric.ACCURACY, 10).interval()).isNotNull();
    assertThat(runs.compare(Metric.MACRO_F1, 10).interval()).isNull();
  }
}
