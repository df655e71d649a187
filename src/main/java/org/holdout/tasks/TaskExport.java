package org.holdout.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.holdout.accounts.Caller;
import org.holdout.formats.BaselinesYaml;
import org.holdout.formats.TaskYaml;
import org.holdout.protocol.Json;
import org.holdout.storage.Download;
import org.jspecify.annotations.Nullable;

/**
 * A task as the task.yaml and the data files that would create it again. It has no teams or runs.
 */
@ApplicationScoped
@Transactional
public class TaskExport {
  private record Item(
      String id,
      String text,
      String label,
      @Nullable String usage,
      @Nullable String languageTags) {}

  @Inject Tasks tasks;
  @Inject Baselines baselines;
  @Inject Datasets datasets;

  /** As maps, lists and strings, all of which may be changed. */
  public Map<String, Object> document(Caller organizer, String slug) {
    Map<String, Object> document = document(tasks.organizedBy(organizer, slug));
    document.put("revision", revision(document));
    return document;
  }

  static String revision(Map<String, Object> document) {
    return DigestUtils.sha256Hex(TaskYaml.write(document)).substring(0, 16);
  }

  public Download yaml(Caller organizer, String slug) {
    return Download.of("task.yaml", TaskYaml.write(document(organizer, slug)));
  }

  /** With the hidden labels, but without data whose licence forbids passing it on. */
  public Download zip(Caller organizer, String slug) {
    Task task = tasks.organizedBy(organizer, slug);
    String yaml = TaskYaml.write(document(task));
    var data = new LinkedHashMap<String, Supplier<DraftSplit>>();
    for (Track track :
        new Visibility(task, organizer).passesDataOn() ? task.tracks : List.<Track>of()) {
      track.dataset.splits.forEach(split -> data.put(path(track, split), datasets.asDraft(split)));
    }
    return new Download(
        slug + ".zip",
        out -> {
          var zip = new ZipOutputStream(out);
          zip.putNextEntry(new ZipEntry("task.yaml"));
          zip.write(yaml.getBytes(UTF_8));
          for (var file : data.entrySet()) {
            zip.putNextEntry(new ZipEntry(file.getKey()));
            write(file.getValue().get(), zip);
          }
          zip.finish();
        });
  }

  /** As JSON Lines, in which texts stay exact and no spreadsheet takes one for a formula. */
  static void write(DraftSplit split, OutputStream out) throws IOException {
    var lines = new BufferedOutputStream(out);
    BitSet part = split.publicPart();
    for (int item = 0; item < split.size(); item++) {
      String usage =
          part != null && part.get(item)
              ? "Public"
              : part != null || !split.ignoredIds().isEmpty() ? "Private" : null;
      String tags = split.tags() == null ? null : split.tags().get(item);
      var line =
          new Item(
              split.items().ids().get(item),
              split.items().texts().get(item),
              split.labels().name(split.gold()[item]),
              usage,
              tags);
      lines.write((Json.write(line) + "\n").getBytes(UTF_8));
    }
    for (String id : split.ignoredIds()) {
      lines.write((Json.write(new Item(id, "", "", "Ignored", null)) + "\n").getBytes(UTF_8));
    }
    lines.flush();
  }

  private static String path(Track track, Split split) {
    return "data/%s/%s.jsonl".formatted(track.dataset.dataset, split.name);
  }

  Map<String, Object> document(Task task) {
    Map<String, Object> document =
        entries(
            "slug",
            task.slug,
            "title",
            task.title,
            "summary",
            task.summary,
            "listing",
            Json.word(task.listing),
            "approval",
            task.approval,
            "description",
            task.description,
            "guidelines",
            task.guidelines,
            "terms",
            task.terms,
            "licence",
            task.licence,
            "citation",
            task.citation,
            "bibtex",
            task.bibtex,
            "downloads",
            task.downloads,
            "labels_public_elsewhere",
            task.labelsPublicElsewhere);
    document.put(
        "public_labels",
        task.tracks.stream()
            .flatMap(track -> track.dataset.splits.stream())
            .filter(split -> !split.labelsHidden)
            .map(Split::name)
            .distinct()
            .sorted()
            .toList());
    document.put(
        "pages", each(task.pages(), page -> entries("title", page.title(), "text", page.text())));
    document.put("tracks", each(task.tracks, this::document));
    document.put("phases", each(task.phases, TaskExport::document));
    return document;
  }

  private Map<String, Object> document(Track track) {
    Map<String, Object> document =
        entries(
            "slug",
            track.slug,
            "title",
            track.title,
            "metric",
            track.metric.key(),
            "labels",
            track.labels,
            "chosen_labels",
            track.chosenLabels,
            "models_only",
            track.modelsOnly,
            "needs_gpu",
            track.needsGpu);
    if (track.slug.equals(track.dataset.dataset)) {
      var data = new LinkedHashMap<String, String>();
      track.dataset.splits.forEach(split -> data.put(split.name, path(track, split)));
      document.putAll(
          entries(
              "aliases",
              new TreeMap<>(track.dataset.aliases),
              "secret_texts",
              track.dataset.splits.stream().anyMatch(Split::textsSecret),
              "data",
              data));
    } else {
      document.put("items_of", track.dataset.dataset);
    }
    document.put(
        "baselines", each(baselines.of(track), listed -> BaselinesYaml.table(listed.cited())));
    return document;
  }

  private static Map<String, Object> document(Phase phase) {
    return entries(
        "slug",
        phase.slug,
        "title",
        phase.title,
        "split",
        phase.split,
        "results",
        Json.word(phase.results),
        "counts",
        Json.word(phase.counts),
        "zone",
        phase.zone,
        "opens",
        time(phase.opensAt, phase),
        "closes",
        time(phase.closesAt, phase),
        "runs",
        Objects.toString(phase.runs, "unlimited"),
        "runs_per_day",
        Objects.toString(phase.runsPerDay, "unlimited"));
  }

  private static String time(@Nullable Instant time, Phase phase) {
    return time == null
        ? ""
        : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZone(phase.zone()));
  }

  private static <T> List<Object> each(List<T> parts, Function<T, Object> document) {
    return new ArrayList<>(parts.stream().map(document).toList());
  }

  /** From names and values in turn, without the empty texts. */
  private static Map<String, Object> entries(Object... namesAndValues) {
    var entries = new LinkedHashMap<String, Object>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      entries.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    entries.values().removeIf(""::equals);
    return entries;
  }
}
