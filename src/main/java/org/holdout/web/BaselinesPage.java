package org.holdout.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.holdout.formats.BaselinesYaml;
import org.holdout.protocol.Json;
import org.holdout.protocol.Refusal;
import org.holdout.scoring.Metric;
import org.holdout.storage.Upload;
import org.holdout.tasks.Baselines;

/** Where organizers add and remove a track's baselines. */
@Named
@RequestScoped
@At(path = At.TRACK + "/baselines", view = "baselines")
public class BaselinesPage implements Page {
  @Inject Visit visit;
  @Inject TaskPage here;
  @Inject Form form;
  @Inject Baselines baselines;
  private List<Baselines.Listed> listed = List.of();

  @Override
  public void load() {
    here.load();
    listed = baselines.toManage(visit.getCaller(), here.getTask().slug(), here.getTrack().slug());
    form.getTyped().putIfAbsent("split", here.getPhase().split());
  }

  public List<Baselines.Listed> getBaselines() {
    return listed;
  }

  public List<Metric> getMetrics() {
    return List.of(Metric.values());
  }

  /** The form is turned into what a file would say, so that one reader checks both. */
  public void add() throws IOException {
    var perClass = new LinkedHashMap<String, Object>();
    for (String label : here.getTrack().labels()) {
      perClass.put(label, filled(BaselinesYaml.PER_CLASS, label + " "));
    }
    Map<String, Object> figures = filled(getMetrics().stream().map(Metric::key).toList(), "");
    figures.put("per_class", perClass);
    Map<String, Object> table = filled(List.of("source", "url", "split", "note"), "");
    table.put("systems", Map.of(form.text("system"), figures));
    visit.attempt(() -> {
      try {
        add(Json.write(List.of(table)).getBytes(UTF_8), "The form");
      } catch (Refusal refusal) {
        throw refusal.withoutLines();
      }
    });
  }

  public void upload() throws IOException {
    visit.attempt(() -> {
      Upload file = visit.form().files().only();
      try (var content = Files.newInputStream(file.path())) {
        add(content.readNBytes(Baselines.MOST_BYTES + 1), file.fileName());
      }
    });
  }

  public void remove() throws IOException {
    visit.attempt(() -> {
      baselines.remove(
          visit.getCaller(), here.getTask().slug(), here.getTrack().slug(), form.chosenId());
      visit.redirect(here.path(here.getTrack(), "baselines"));
    });
  }

  private void add(byte[] yaml, String name) {
    baselines.add(visit.getCaller(), here.getTask().slug(), here.getTrack().slug(), yaml, name);
    visit.redirect(here.path(here.getTrack(), "baselines"));
  }

  private Map<String, Object> filled(List<String> fields, String prefix) {
    var filled = new LinkedHashMap<String, Object>();
    fields.stream()
        .filter(field -> !form.text(prefix + field).isBlank())
        .forEach(field -> filled.put(field, form.text(prefix + field)));
    return filled;
  }
}
