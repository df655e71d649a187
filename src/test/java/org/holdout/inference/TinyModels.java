package org.holdout.inference;

import static org.holdout.inference.GraphBuilder.BOOL;
import static org.holdout.inference.GraphBuilder.FLOAT;
import static org.holdout.inference.GraphBuilder.FREE;
import static org.holdout.inference.GraphBuilder.INT64;
import static org.holdout.inference.GraphBuilder.with;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.holdout.protocol.Json;

/** Models of a few hundred bytes. Each method fills a folder, and returns it. */
public final class TinyModels {
  private TinyModels() {}

  /**
   * Predicts the class with the most keywords in the text, and the first of them in a tie. A
   * keyword is one word, in any case.
   */
  public static Path keywordModel(
      Path folder, List<String> classes, Map<String, String> keywordToClass) throws IOException {
    List<String> keywords = List.copyOf(keywordToClass.keySet());
    float[] votes = new float[(2 + keywords.size()) * classes.size()];
    for (int i = 0; i < keywords.size(); i++) {
      votes[(2 + i) * classes.size() + classes.indexOf(keywordToClass.get(keywords.get(i)))] = 1;
    }
    tokenizer(folder, keywords, "");
    id2label(folder, classes);
    return sumOfRows(new GraphBuilder().input("ids", INT64, FREE, FREE), classes.size(), votes)
        .output("sum", FLOAT)
        .writeTo(folder);
  }

  /** Loads, and then never returns from its first text, whatever the task's classes. */
  public static Path endlessModel(Path folder) throws IOException {
    var body =
        new GraphBuilder()
            .input("round", INT64, 1)
            .input("go", BOOL, 1)
            .input("before", FLOAT, FREE, FREE)
            .node("again = Identity go")
            .node("after = Neg before")
            .output("again", BOOL)
            .output("after", FLOAT);
    tokenizer(folder, List.of(), "");
    return new GraphBuilder()
        .input("ids", INT64, FREE, FREE)
        .longs("rounds", Long.MAX_VALUE)
        .node("true = Cast rounds", with("to", BOOL))
        .node("start = Cast ids", with("to", FLOAT))
        .node("scores = Loop rounds true start", with("body", body))
        .output("scores", FLOAT)
        .writeTo(folder);
  }

  /** Fills a gigabyte of memory. */
  public static Path greedyModel(Path folder) throws IOException {
    tokenizer(folder, List.of(), "");
    return new GraphBuilder()
        .input("ids", INT64, FREE, FREE)
        .longs("shape", 1 << 28, 1, 1)
        .node("start = Cast ids", with("to", FLOAT))
        .node("huge = Expand start shape")
        .longs("first", 0)
        .node("scores = ReduceSum huge first", with("keepdims", 0))
        .output("scores", FLOAT)
        .writeTo(folder);
  }

  /** Adds {@code sum}: the sum of the table's rows for the tokens in {@code ids}. */
  static GraphBuilder sumOfRows(GraphBuilder graph, int width, float... table) {
    return graph
        .floats("table", table, table.length / width, width)
        .longs("tokens", 1)
        .node("rows = Gather table ids")
        .node("sum = ReduceSum rows tokens", with("keepdims", 0));
  }

  /**
   * The words get the ids from 2 on. {@code settings} are further JSON members, each with a comma.
   */
  static void tokenizer(Path folder, List<String> words, String settings) throws IOException {
    var vocabulary = new LinkedHashMap<>(Map.of("[PAD]", 0, "[UNK]", 1));
    words.forEach(word -> vocabulary.put(word.toLowerCase(Locale.ROOT), vocabulary.size()));
    Files.writeString(
        Files.createDirectories(folder).resolve("tokenizer.json"),
        """
        {"version": "1.0", %s
         "normalizer": {"type": "Lowercase"}, "pre_tokenizer": {"type": "Whitespace"},
         "model": {"type": "WordLevel", "unk_token": "[UNK]", "vocab": %s}}
        """
            .formatted(settings, Json.write(vocabulary)));
  }

  static void id2label(Path folder, List<String> classes) throws IOException {
    var names = new LinkedHashMap<Integer, String>();
    classes.forEach(name -> names.put(names.size(), name));
    Files.writeString(folder.resolve("config.json"), Json.write(Map.of("id2label", names)));
  }
}
