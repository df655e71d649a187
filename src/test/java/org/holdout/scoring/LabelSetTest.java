package org.holdout.scoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabelSetTest {
  private final LabelSet labels =
      new LabelSet(
          List.of("-1", "1", "Mixed_feelings", "not-Tamil", "007"), Map.of("positive", "1"));

  @ParameterizedTest
  @CsvSource({
    "-1, 0", "-1.0, 0", "1, 1", "1.00, 1", "' POSITIVE ', 1", "mixed feelings, 2",
        "Mixed-Feelings, 2",
    "not_tamil, 3", "007, 4", "7, -1", "_1, -1", "1.5, -1", "mixedfeelings, -1", "'', -1"
  })
  void matchesNamesAsPeopleTypeThem(String typed, short position) {
    assertThat(labels.indexOf(typed)).isEqualTo(position);
  }

  @Test
  void refusesOneSpellingForTwoClasses() {
    assertThatThrownBy(() -> LabelSet.of("not ok", "Not_OK")).hasMessageContaining("same label");
    assertThatThrownBy(() -> new LabelSet(List.of("a", "b"), Map.of("A", "b")))
        .hasMessageContaining("same label");
    assertThatThrownBy(() -> new LabelSet(List.of("a", "b"), Map.of("x", "c")))
        .hasMessageContaining("not a label");
  }
}
