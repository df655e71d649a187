package org.holdout.inference;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.holdout.Shared;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Broken exports that fail without harm. Those that need a child JVM are in RealModelsTest. */
class BrokenModelsTest extends VotingModels {
  @ParameterizedTest
  @CsvSource({
    "empty-file, is empty",
    "external-missing, external data",
    "external-parent-path, external data",
    "external-short, external data",
    "id-out-of-range, vocabulary",
    "ir-too-new, IR version 13",
    "nan-output, NaN",
    "opset-too-new, opset 26",
    "tokenizer-no-unk, unknown token",
    "tokenizer-truncated, tokenizer.json is damaged",
    "truncated, not a complete ONNX file",
    "unknown-op, Use only operators",
    "wrong-class-count, but there are 3",
    "wrong-row-count, one row for each text"
  })
  void namesTheCauseAndNoPathOrTokenId(String name, String cause) {
    folder = Shared.data("broken-models/" + name);

    assertThatThrownBy(() -> predict("some words", "more words than that"))
        .isInstanceOf(ModelFault.class)
        .message()
        .contains(cause)
        .doesNotContain("broken-models", "idx=")
        .doesNotContainPattern("/\\w+/");
  }
}
