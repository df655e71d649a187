package org.holdout.formats;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.holdout.formats.TaskSpec.DataFile;
import org.holdout.scoring.Metric;

/** Reads the tracks of a task.yaml, and remembers which splits each has. */
final class TracksYaml {
  private final Map<String, Set<String>> splits = new HashMap<>();
  private final Set<String> withSecretTexts = new HashSet<>();

  TaskSpec.Track read(YamlValue track) {
    track.withKeys(
        "slug",
        "title",
        "metric",
        "labels",
        "chosen_labels",
        "aliases",
        "data",
        "divide",
        "items_of",
        "columns",
        "keep_repeated_ids",
        "models_only",
        "secret_texts",
        "needs_gpu",
        "baselines");
    String slug = track.get("slug").slug();
    if (splits.containsKey(slug)) {
      throw track.wrong("two tracks are called '%s'.".formatted(slug));
    }
    TaskSpec.Items items = items(track);
    splits.put(
        slug,
        switch (items) {
          case TaskSpec.OwnFiles own -> own.splits().keySet();
          case TaskSpec.Divided divided -> divided.shares().keySet();
          case TaskSpec.ItemsOf other -> splitsOf(other.track());
        });
    Metric metric = track.get("metric").oneOf(Metric.values());
    List<String> chosen = track.listOrEmpty("chosen_labels", label -> label.line(200));
    if (metric == Metric.CHOSEN_F1 && chosen.isEmpty()) {
      throw track
          .get("metric")
          .wrong("chosen_f1 needs 'chosen_labels', the classes that it averages.");
    }
    var aliases = new LinkedHashMap<String, String>();
    track
        .find("aliases")
        .ifPresent(
            map -> map.entries().forEach((alias, label) -> aliases.put(alias, label.line(200))));
    return new TaskSpec.Track(
        slug,
        track.titleOr(slug),
        metric,
        track.listOrEmpty("labels", label -> label.line(200)),
        chosen,
        aliases,
        items,
        track
            .find("baselines")
            .map(new BaselinesYaml(metric, splitsOf(slug))::read)
            .orElse(List.of()),
        modelRules(slug, track, items));
  }

  /** Secrecy belongs to the texts, so a track over another's items inherits it. */
  private TaskSpec.ModelRules modelRules(String slug, YamlValue track, TaskSpec.Items items) {
    boolean secret =
        items instanceof TaskSpec.ItemsOf other
            ? withSecretTexts.contains(other.track())
            : track.flagOr("secret_texts", false);
    boolean only = track.flagOr("models_only", secret);
    if (secret) {
      if (!only) {
        throw track
            .get("models_only")
            .mustBe("true, since nobody can write predictions for secret texts");
      }
      withSecretTexts.add(slug);
    }
    return new TaskSpec.ModelRules(only, secret, track.flagOr("needs_gpu", false));
  }

  Set<String> splitsOf(String track) {
    return splits.getOrDefault(track, Set.of());
  }

  String knownSplit(YamlValue split) {
    if (splits.values().stream().noneMatch(names -> names.contains(split.text()))) {
      throw split.mustBe("a split that is named under a track's 'data'");
    }
    return split.text();
  }

  private TaskSpec.Items items(YamlValue track) {
    YamlValue itemsOf = track.find("items_of").orElse(null);
    if (itemsOf != null) {
      track.withKeys(
          "slug",
          "title",
          "metric",
          "labels",
          "chosen_labels",
          "items_of",
          "models_only",
          "needs_gpu",
          "baselines");
      if (!splits.containsKey(itemsOf.text())) {
        throw itemsOf.mustBe("the slug of an earlier track");
      }
      return new TaskSpec.ItemsOf(itemsOf.text());
    }
    YamlValue divide = track.find("divide").orElse(null);
    if (divide == null) {
      return new TaskSpec.OwnFiles(track.get("data").bySlug(file -> file(file, track)));
    }
    if (track.find("data").isPresent()) {
      throw divide.wrong("a track has 'data' or 'divide', not both.");
    }
    divide.withKeys("file", "seed", "shares");
    Map<String, Double> shares = divide.get("shares").bySlug(YamlValue::share);
    if (Math.abs(shares.values().stream().mapToDouble(share -> share).sum() - 1) > 1e-9) {
      throw divide.get("shares").mustBe("shares that add up to 100%");
    }
    return new TaskSpec.Divided(
        file(divide.get("file"), track), divide.get("seed").count(), shares);
  }

  /** A bare path, or a mapping that says more. */
  private static DataFile file(YamlValue file, YamlValue track) {
    Columns columns = track.find("columns").map(TracksYaml::columns).orElse(Columns.AUTO);
    boolean keepRepeatedIds = track.flagOr("keep_repeated_ids", false);
    if (!file.isMapping()) {
      return new DataFile(path(file), null, columns, false, keepRepeatedIds);
    }
    file.withKeys("file", "labels", "columns", "optional");
    return new DataFile(
        path(file.get("file")),
        file.find("labels").map(TracksYaml::path).orElse(null),
        file.find("columns").map(TracksYaml::columns).orElse(columns),
        file.flagOr("optional", false),
        keepRepeatedIds);
  }

  private static String path(YamlValue path) {
    return path.line(250).replace('\\', '/');
  }

  private static Columns columns(YamlValue columns) {
    columns.withKeys("id", "text", "label");
    return new Columns(
        columns.find("id").map(YamlValue::text).orElse(null),
        columns.find("text").map(YamlValue::text).orElse(null),
        columns.find("label").map(YamlValue::text).orElse(null));
  }
}
