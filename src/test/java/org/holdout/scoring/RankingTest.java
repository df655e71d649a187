package org.holdout.scoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RankingTest {
  @Test
  void ordersByDigitsThatNoTableShows() {
    assertThat(Ranking.ties(List.of(0.81231, 0.81234, 0.8123100001), score -> score))
        .containsExactly(List.of(0.81234), List.of(0.8123100001), List.of(0.81231));
  }

  @Test
  void sumsInAnotherOrderTieAndKeepTheirOrderOfArrival() {
    double first = (0.3 + 0.2 + 0.1) / 3;
    double second = (0.1 + 0.2 + 0.3) / 3;

    assertThat(second).isGreaterThan(first);
    assertThat(Ranking.ties(List.of(first, 0.9, second), score -> score))
        .containsExactly(List.of(0.9), List.of(first, second));
  }

  @Test
  void anEmptyBoardHasNoGroups() {
    assertThat(Ranking.ties(List.<Double>of(), score -> score)).isEmpty();
  }

  @Test
  void equalScoresShareARankAndOnlyThoseThatTakeOneAreSkipped() {
    assertThat(
            Ranking.places(
                List.of("b 2", "a 3", "baseline 4", "c 2", "d 1"),
                entry -> entry.charAt(entry.length() - 1),
                entry -> !entry.startsWith("baseline")))
        .map(place -> place.entry() + ": " + place.rank())
        .containsExactly("baseline 4: 1", "a 3: 1", "b 2: 2", "c 2: 2", "d 1: 4");
  }
}
