package org.holdout.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.holdout.formats.Bundle;
import org.holdout.formats.TaskSpec;
import org.holdout.formats.TaskYaml;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;
import org.holdout.storage.Upload;
import org.holdout.storage.Uploads;
import org.junit.jupiter.api.Assertions;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** A bundle that is put together file by file, and then imported as far as a draft. */
final class Bundles {
  static final int ITEMS = 60;
  static final List<String> CLASSES = List.of("bad", "fair", "good");
  static final String CODABENCH =
      """
      version: 2
      title: Café reviews 2027
      image: logo.png
      terms: terms.md
      tasks:
        - {index: 0, name: Reviews, reference_data: reference, scoring_program: scorer}
      phases:
        - name: Dev
          start: 2027-01-01
          end: null
          tasks: [0]
      leaderboards:
        - title: Results
          columns:
            - {title: Accuracy, key: acc, index: 0, computation: null}
      """;

  record Imported(Map<String, Object> yaml, String notes, TaskDraft draft) {
    List<Object> each(String list, String key) {
      return entries(yaml, list).stream().map(entry -> entry.get(key)).toList();
    }

    DraftSplit split() {
      return draft.splits().getFirst();
    }

    List<String> labels() {
      return split().all().mapToObj(item -> split().labels().name(split().gold()[item])).toList();
    }
  }

  final Map<String, Path> files = new LinkedHashMap<>();
  Limits limits = Limits.fromEnvironment();
  private final Path folder;

  Bundles(Path folder) {
    this.folder = folder;
  }

  static List<String> labels(int seed) {
    return new Random(seed).ints(ITEMS, 0, CLASSES.size()).mapToObj(CLASSES::get).toList();
  }

  /** A line for each item, in which ID and LABEL are filled in. The seed tells splits apart. */
  static String rows(int seed, String line) {
    List<String> labels = labels(seed);
    return IntStream.range(0, ITEMS)
        .mapToObj(
            i -> line.replace("ID", "i" + (1000 * seed + i)).replace("LABEL", labels.get(i)) + "\n")
        .collect(Collectors.joining());
  }

  static String gold(int seed) {
    return "ID,Label\n" + rows(seed, "ID,LABEL");
  }

  static byte[] zip(Map<String, String> entries) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue().getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  Bundles with(String name, String content) throws IOException {
    return with(name, content.getBytes(UTF_8));
  }

  Bundles with(String name, byte[] content) throws IOException {
    files.put(name, Files.write(Files.createTempFile(folder, "entry", null), content));
    return this;
  }

  Bundles describedBy(String yaml) throws IOException {
    return with("competition.yaml", yaml);
  }

  String refusal() {
    return Assertions.assertThrows(Refusal.class, () -> Bundle.propose(files, folder, limits))
        .problem()
        .text();
  }

  Imported imported() throws IOException {
    Bundle.Proposal proposal = Bundle.propose(files, folder, limits);
    var uploads = new Uploads();
    proposal.data().forEach((name, path) -> uploads.add(new Upload(name, path, "", 0)));
    String yaml = proposal.taskYaml();
    TaskSpec spec = TaskYaml.read(new ByteArrayInputStream(yaml.getBytes(UTF_8)), "task.yaml");
    return new Imported(
        load(proposal.taskYaml()),
        String.join("\n", proposal.notes()),
        TaskDraft.read(new TaskFiles(spec, "", uploads), limits));
  }

  @SuppressWarnings("unchecked")
  private static Map<String, Object> load(String yaml) {
    return (Map<String, Object>) new Load(LoadSettings.builder().build()).loadFromString(yaml);
  }

  @SuppressWarnings("unchecked")
  private static List<Map<String, Object>> entries(Map<String, Object> yaml, String list) {
    return (List<Map<String, Object>>) yaml.getOrDefault(list, List.of());
  }
}
