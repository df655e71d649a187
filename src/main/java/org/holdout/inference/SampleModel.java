package org.holdout.inference;

import static org.holdout.inference.GraphBuilder.FLOAT;
import static org.holdout.inference.GraphBuilder.FREE;
import static org.holdout.inference.GraphBuilder.INT64;
import static org.holdout.inference.GraphBuilder.with;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.holdout.formats.Texts;
import org.holdout.protocol.Json;

/**
 * The models of the worker's self-test, with seeded random weights. Between them they use cuBLAS
 * and both the convolutions and the recurrent layers of cuDNN.
 */
public enum SampleModel {
  ATTENTION,
  CNN,
  LSTM;

  private static final int WORDS = 1_000;
  private static final int WIDTH = 256;
  private static final int LAYERS = 4;
  private static final int CLASSES = 5;

  /** Texts of 3 to 60 words of the models' vocabulary. */
  public static Texts texts(int count) {
    var random = new Random(1);
    return new Texts(
        IntStream.range(0, count).mapToObj(String::valueOf).toList(),
        Stream.generate(() ->
                String.join(
                    " ",
                    random
                        .ints(random.nextInt(3, 61), 0, WORDS)
                        .mapToObj(word -> "w" + word)
                        .toList()))
            .limit(count)
            .toList());
  }

  /** Writes model.onnx and tokenizer.json, and returns the folder. */
  public Path writeTo(Path folder) throws IOException {
    var graph = new GraphBuilder().input("ids", INT64, FREE, FREE).input("mask", INT64, FREE, FREE);
    graph.longs("second", 1).longs("third", 2);
    weights(graph, "words", 1, WORDS, WIDTH)
        .node("real = Cast mask", with("to", FLOAT))
        .node("kept = Unsqueeze real third")
        .node("embedded = Gather words ids")
        .node("x0 = Mul embedded kept");
    switch (this) {
      case ATTENTION -> attend(graph);
      case CNN -> convolve(graph);
      case LSTM -> recur(graph);
    }
    weights(graph, "head", WIDTH, WIDTH, CLASSES)
        .node("masked = Mul encoded kept")
        .node("sum = ReduceSum masked second", with("keepdims", 0))
        .node("count = ReduceSum real second")
        .node("mean = Div sum count")
        .node("logits = MatMul mean head")
        .output("logits", FLOAT)
        .writeTo(folder);
    var vocabulary = new LinkedHashMap<String, Integer>();
    IntStream.range(0, WORDS).forEach(word -> vocabulary.put("w" + word, word));
    Files.writeString(
        folder.resolve("tokenizer.json"),
        """
        {"version": "1.0", "pre_tokenizer": {"type": "Whitespace"},
         "model": {"type": "WordLevel", "unk_token": "w0", "vocab": %s}}
        """
            .formatted(Json.write(vocabulary)));
    return folder;
  }

  private static void attend(GraphBuilder graph) {
    graph
        .floats("one", new float[] {1})
        .floats("far", new float[] {10_000})
        .node("gaps = Sub real one")
        .node("low = Mul gaps far")
        .node("ignored = Unsqueeze low second");
    for (int layer = 0; layer < LAYERS; layer++) {
      weights(graph, "wq" + layer, WIDTH * WIDTH, WIDTH, WIDTH);
      weights(graph, "wv" + layer, WIDTH, WIDTH, WIDTH)
          .node("q# = MatMul x# wq#".replace("#", "" + layer))
          .node("k# = Transpose x#".replace("#", "" + layer), with("perm", List.of(0, 2, 1)));
      for (String node :
          List.of(
              "s# = MatMul q# k#",
              "m# = Add s# ignored",
              "p# = Softmax m#",
              "c# = MatMul p# x#",
              "v# = MatMul c# wv#",
              "r# = Add x# v#")) {
        graph.node(node.replace("#", "" + layer));
      }
      graph.node((layer + 1 < LAYERS ? "x" + (layer + 1) : "encoded") + " = Tanh r" + layer);
    }
  }

  private static void convolve(GraphBuilder graph) {
    weights(graph, "filters", 5 * WIDTH, WIDTH, WIDTH, 5)
        .node("channels = Transpose x0", with("perm", List.of(0, 2, 1)))
        .node("features = Conv channels filters", with("pads", List.of(2, 2)))
        .node("tokens = Transpose features", with("perm", List.of(0, 2, 1)))
        .node("encoded = Tanh tokens");
  }

  private static void recur(GraphBuilder graph) {
    weights(graph, "inputs", WIDTH, 1, 4 * WIDTH, WIDTH);
    weights(graph, "states", WIDTH, 1, 4 * WIDTH, WIDTH)
        .node("steps = Transpose x0", with("perm", List.of(1, 0, 2)))
        .node("outputs = LSTM steps inputs states", with("hidden_size", WIDTH))
        .node("forwards = Squeeze outputs second")
        .node("encoded = Transpose forwards", with("perm", List.of(1, 0, 2)));
  }

  /** Scaled so that a sum over {@code terms} of them keeps its size. */
  private static GraphBuilder weights(GraphBuilder graph, String name, int terms, long... shape) {
    var random = new Random(name.hashCode());
    float[] values = new float[(int) Arrays.stream(shape).reduce(1, Math::multiplyExact)];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) (random.nextGaussian() / Math.sqrt(terms));
    }
    return graph.floats(name, values, shape);
  }
}
