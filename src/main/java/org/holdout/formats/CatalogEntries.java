package org.holdout.formats;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.List;
import java.util.Objects;
import org.holdout.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * The benchmarks that Holdout ships. Each is a task.yaml under {@code catalog/} on the class path.
 */
public final class CatalogEntries {
  public static final String DEMO = "demo";
  public static final List<String> NAMES =
      List.of(
          DEMO,
          "mahasent",
          "dravidian-2021",
          "sentimix-2020",
          "joshi-2016",
          "sail-2017",
          "sail-2015",
          "semeval-2013");

  private CatalogEntries() {}

  public static TaskSpec read(String name) throws IOException {
    if (!NAMES.contains(name)) {
      throw Refusal.noSuch("benchmark", name, NAMES);
    }
    try (InputStream yaml = Objects.requireNonNull(bundled(name, "task.yaml")).openStream()) {
      return TaskYaml.read(yaml, name + "/task.yaml");
    }
  }

  /** A file beside the entry. Only the demo's data is there. */
  public static @Nullable URL bundled(String name, String file) {
    return CatalogEntries.class.getResource("/catalog/" + name + "/" + file);
  }
}
