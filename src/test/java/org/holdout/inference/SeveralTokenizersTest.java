package org.holdout.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.holdout.inference.GraphBuilder.BOOL;
import static org.holdout.inference.GraphBuilder.FREE;
import static org.holdout.inference.GraphBuilder.INT64;
import static org.holdout.inference.GraphBuilder.with;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The first tokenizer knows only the word a, and the second reads y as b and z as c. */
class SeveralTokenizersTest extends VotingModels {
  @BeforeEach
  void writeTokenizers() throws IOException {
    TinyModels.tokenizer(folder.resolve("first"), List.of("a"), "");
    TinyModels.tokenizer(folder.resolve("second"), List.of("x", "y", "z"), "");
  }

  private static GraphBuilder inputs(long firstLength, long secondLength) {
    return new GraphBuilder()
        .input("first_ids", INT64, FREE, firstLength)
        .input("second_input_ids", INT64, FREE, secondLength);
  }

  private static GraphBuilder joined(GraphBuilder inputs, String second, float[] table) {
    return scores(inputs.node("ids = Concat first_ids " + second, with("axis", 1)), table);
  }

  @Test
  void eachInputGetsTheIdsOfItsOwnTokenizer() throws Exception {
    var graph = joined(inputs(FREE, FREE), "second_input_ids", VOTES);

    assertThat(predict(graph, "y", "a a z", "a z z", "c")).containsExactly("b", "a", "c", "a");
  }

  @Test
  void eachHasItsOwnLengthAndMask() throws Exception {
    var inputs =
        inputs(FREE, 4)
            .input("second_attention_mask", BOOL, FREE, 4)
            .longs("unknown", 1)
            .node("masked = Where second_attention_mask second_input_ids unknown");

    assertThat(predict(joined(inputs, "masked", LOUD_PADDING), "y", "y y q q z z z"))
        .containsExactly("b", "b");
  }

  @Test
  void eachHasItsOwnConfig() throws Exception {
    write("second/tokenizer_config.json", "{\"model_max_length\": 1}");
    var graph = joined(inputs(FREE, FREE), "second_input_ids", VOTES);

    assertThat(predict(graph, "y z z", "y a a")).containsExactly("b", "a");
  }

  @Test
  void theMinimumLengthOfOneDoesNotPadTheOther() throws Exception {
    var inputs =
        inputs(FREE, FREE)
            .longs("third", 2)
            .node("needsThree = Gather first_ids third", with("axis", 1))
            .node("zero = Sub needsThree needsThree")
            .node("ids = Add second_input_ids zero");

    assertThat(predict(scores(inputs, LOUD_PADDING), "y")).containsExactly("b");
  }

  @Test
  void aMissingTokenizerIsNamed() throws Exception {
    Files.delete(folder.resolve("second/tokenizer.json"));

    assertFault(
        joined(inputs(FREE, FREE), "second_input_ids", VOTES), "no second/tokenizer.json beside");
  }

  @Test
  void aDamagedTokenizerIsNamed() throws Exception {
    write("second/tokenizer.json", "{\"model\": 1}");

    assertFault(
        joined(inputs(FREE, FREE), "second_input_ids", VOTES),
        "second/tokenizer.json could not be loaded");
  }

  @Test
  void aMaskMustSayWhoseItIs() {
    var inputs = inputs(FREE, FREE).input("attention_mask", INT64, FREE, FREE);

    assertFault(joined(inputs, "second_input_ids", VOTES), "starts with its tokenizer's folder");
  }

  @Test
  void anInputsNameCannotLeadOutOfTheSubmission() {
    var inputs =
        new GraphBuilder()
            .input("first_ids", INT64, FREE, FREE)
            .input("first/../second_ids", INT64, FREE, FREE);

    assertFault(joined(inputs, "first/../second_ids", VOTES), "starts with its tokenizer's folder");
  }
}
