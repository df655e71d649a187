package org.holdout.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.io.OutputStreamWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.holdout.accounts.Caller;
import org.holdout.formats.CsvExport;
import org.holdout.formats.Texts;
import org.holdout.protocol.Refusal;
import org.holdout.scoring.LabelSet;
import org.holdout.storage.Download;
import org.holdout.storage.FileStore;
import org.jspecify.annotations.Nullable;

/**
 * The data that participants get. A track over some classes serves the whole split all the same.
 */
@ApplicationScoped
@Transactional
public class Downloads {
  @Inject Tasks tasks;
  @Inject Teams teams;
  @Inject Datasets datasets;
  @Inject FileStore files;
  @Inject Clock clock;

  /**
   * A split as {@code id,text}, with {@code label} where that is not hidden.
   *
   * @param forSpreadsheet guards texts that look like formulas. Otherwise they are exact, since a
   *     model must see here what it will see on a worker.
   */
  public Download split(
      Caller caller, String task, String trackSlug, String name, boolean forSpreadsheet) {
    Track track = tasks.get(caller, task).track(trackSlug);
    Split split = track.dataset.split(name);
    Path texts = content(caller, track, split);
    var visibility = new Visibility(track.task, caller);
    if (!visibility.servesLabels(split)) {
      return table(name + ".csv", texts, forSpreadsheet, List.of("id", "text"), (_, item) -> item);
    }
    short[] gold = datasets.gold(split);
    LabelSet labels = track.dataset.labelSet();
    return table(
        name + ".csv",
        texts,
        forSpreadsheet,
        List.of("id", "text", "label"),
        (row, item) -> List.of(item.get(0), item.get(1), labels.name(gold[row])));
  }

  /** Each item's language tags, one for each token of its text. */
  public Download tags(Caller caller, String task, String trackSlug, String name) {
    Track track = tasks.get(caller, task).track(trackSlug);
    Split split = track.dataset.split(name);
    content(caller, track, split);
    if (split.tagsFile == null) {
      throw Refusal.notFound("The split '%s' has no language tags.".formatted(name));
    }
    return table(
        name + "-tags.csv",
        files.path(split.tagsFile),
        true,
        List.of("id", "tags"),
        (_, item) -> item);
  }

  /** A valid prediction file. It takes the labels in turn, and so owes nothing to the gold. */
  public Download sample(Caller caller, String task, String track, @Nullable String phase) {
    Contest contest = tasks.contest(caller, task, track, phase, clock.instant());
    List<String> labels = List.copyOf(contest.track().labels);
    return table(
        "sample-submission.csv",
        texts(caller, contest.track(), contest.split()),
        true,
        List.of("id", "label"),
        (row, item) -> List.of(item.get(0), labels.get(row % labels.size())));
  }

  /** The labels that a run gave, as {@code id,label}. Whose run it is must have been checked. */
  public Download predictions(String name, Split split, short[] labels) {
    LabelSet names = split.datasetVersion.labelSet();
    return table(
        name,
        files.path(split.textsFile),
        true,
        List.of("id", "label"),
        (row, item) ->
            labels[row] == LabelSet.NONE
                ? List.of()
                : List.of(item.get(0), names.name(labels[row])));
  }

  /** For a download that holds more than the ids. */
  private Path content(Caller caller, Track track, Split split) {
    Path texts = texts(caller, track, split);
    if (!new Visibility(track.task, caller).passesDataOn()) {
      throw Refusal.forbidden(
          "This data's licence forbids passing it on. The task's page says where to ask for it.");
    }
    return texts;
  }

  private Path texts(Caller caller, Track track, Split split) {
    caller.requireSignedIn();
    var visibility = new Visibility(track.task, caller);
    if (!visibility.organizing()) {
      teams.requireAdmitted(caller, track.task);
    }
    if (!visibility.servesTexts(split, clock.instant())) {
      throw Refusal.forbidden(
          split.textsSecret
              ? "The texts of '%s' are secret. Submit a model, and it is run on them here."
                  .formatted(split.name)
              : "The split '%s' is released when a phase on it opens.".formatted(split.name));
    }
    return files.path(split.textsFile);
  }

  /**
   * {@code cells} makes a row of an item's position and its id and text, or none to leave it out.
   */
  private static Download table(
      String name,
      Path texts,
      boolean forSpreadsheet,
      List<String> header,
      BiFunction<Integer, List<String>, List<String>> cells) {
    return new Download(
        name,
        out -> {
          var writer = new OutputStreamWriter(out, UTF_8);
          var guarded = new CsvExport(writer);
          var exact = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(writer);
          Consumer<List<String>> csv = forSpreadsheet ? guarded::row : exact::writeRecord;
          csv.accept(header);
          try (CsvReader<CsvRecord> items = Texts.open(texts)) {
            items.skipLines(1);
            int row = 0;
            for (CsvRecord item : items) {
              List<String> fields = cells.apply(row++, item.getFields());
              if (!fields.isEmpty()) {
                csv.accept(fields);
              }
            }
          }
          guarded.flush();
          exact.flush();
        });
  }
}
