package org.holdout.scoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderLeakTest {
  private final Random random = new Random(1);

  private static boolean inOrder(int size, IntUnaryOperator label) {
    return givesAway(IntStream.range(0, size).boxed().toList(), String::valueOf, label);
  }

  private boolean shuffled(int size, IntFunction<String> id, IntUnaryOperator label) {
    var items = new ArrayList<>(IntStream.range(0, size).boxed().toList());
    Collections.shuffle(items, random);
    return givesAway(items, id, label);
  }

  private static boolean givesAway(
      List<Integer> items, IntFunction<String> id, IntUnaryOperator label) {
    short[] gold = new short[items.size()];
    for (int row = 0; row < gold.length; row++) {
      gold[row] = (short) label.applyAsInt(items.get(row));
    }
    return OrderLeak.givesAway(items.stream().map(id::apply).toList(), gold);
  }

  private String token() {
    return Long.toHexString(random.nextLong());
  }

  @Test
  void sortedBlocksAndCyclesAreCaught() {
    assertThat(inOrder(30, item -> item / 10)).isTrue();
    assertThat(inOrder(2250, item -> item / 750)).isTrue();
    assertThat(inOrder(30, item -> item % 3)).isTrue();
    assertThat(inOrder(200, item -> item % 5 < 3 ? 0 : 1)).isTrue();
    assertThat(inOrder(770, item -> item % 77)).isTrue();
  }

  @Test
  void halvesThatOnlyLeanOneWayAreCaught() {
    assertThat(inOrder(4000, item -> random.nextDouble() < (item < 2000 ? 0.6 : 0.4) ? 0 : 1))
        .isTrue();
  }

  @Test
  void idRangesPrefixesAndSuffixesAreCaughtInShuffledRows() {
    assertThat(shuffled(300, String::valueOf, item -> item / 100)).isTrue();
    assertThat(shuffled(300, item -> "t" + item, item -> item % 3)).isTrue();
    assertThat(shuffled(300, item -> "pnx".charAt(item % 3) + token(), item -> item % 3)).isTrue();
    assertThat(shuffled(300, item -> token() + "_" + item % 3 + ".txt", item -> item % 3)).isTrue();
  }

  @Test
  void aGainOfUnderFivePointsIsLetThrough() {
    assertThat(inOrder(10_000, item -> item < 300 ? 1 : 0)).isFalse();
    assertThat(inOrder(10_000, item -> item < 700 ? 1 : 0)).isTrue();
  }

  @Test
  void aSampledSplitGetsTheSameVerdicts() {
    int size = 300_000;

    assertThat(inOrder(size, item -> item < 0.04 * size ? 1 : 0)).isFalse();
    assertThat(inOrder(size, item -> item > 0.94 * size ? 1 : 0)).isTrue();
    assertThat(inOrder(size, item -> item % 77)).isTrue();
    assertThat(inOrder(size, item -> item % 23 == 0 || item % 23 == 9 ? 1 : 0)).isTrue();
    assertThat(inOrder(size, item -> random.nextInt(3))).isFalse();
  }

  @Test
  void tinyAndUniformSplitsAreLetThrough() {
    assertThat(inOrder(0, item -> 0)).isFalse();
    assertThat(inOrder(4, item -> item / 2)).isFalse();
    assertThat(inOrder(500, item -> 1)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"12, 2", "18, 3", "40, 2", "100, 3", "100, 20", "400, 2"})
  void randomOrdersAreFlaggedOnceInAThousandAtMost(int size, int classes) {
    long flagged =
        IntStream.range(0, 1000)
            .filter(trial ->
                shuffled(
                    size,
                    item -> token(),
                    item -> trial % 2 == 0 ? item % classes : random.nextInt(classes)))
            .count();

    assertThat(flagged).isLessThanOrEqualTo(1);
  }
}
