package org.holdout.scoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RelabellingTest {
  private final Random random = new Random(5);
  private final List<Short> gold = random.ints(200, 0, 3).mapToObj(label -> (short) label).toList();

  private List<Short> predicted(double skill, int... order) {
    return gold.stream()
        .map(label -> (short) order[random.nextDouble() < skill ? label : random.nextInt(3)])
        .toList();
  }

  @Test
  void findsTheOrderThatUndoesAMixUp() {
    assertThat(Relabelling.farBetter(gold, predicted(0.6, 1, 2, 0)).orElseThrow().labels())
        .isEqualTo(Map.of((short) 1, (short) 0, (short) 2, (short) 1, (short) 0, (short) 2));
    assertThat(Relabelling.farBetter(gold, predicted(1, 2, 1, 0)).orElseThrow().accuracy()).isOne();
  }

  @Test
  void saysNothingOfASoundModelOrOneThatGuesses() {
    for (int round = 0; round < 200; round++) {
      assertThat(Relabelling.farBetter(gold, predicted(round / 200.0, 0, 1, 2))).isEmpty();
    }
  }

  @Test
  void aConstantModelIsNotMendedByNamingTheCommonestClass() {
    List<Short> skewed =
        IntStream.range(0, 200).mapToObj(i -> (short) (i % 10 == 0 ? 1 : 0)).toList();

    assertThat(Relabelling.farBetter(skewed, Collections.nCopies(200, (short) 1))).isEmpty();
  }

  @Test
  void aClassThatWasNeverPredictedStillGetsALabelOfItsOwn() {
    assertThat(Relabelling.farBetter(gold, predicted(1, 1, 1, 0)).orElseThrow().labels().values())
        .hasSize(3)
        .doesNotHaveDuplicates();
  }
}
