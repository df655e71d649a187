package org.holdout.formats;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.holdout.protocol.Fault;
import org.holdout.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/** Finds the gold of each task in each phase. */
final class GoldFinder {
  /** A phase, with all that is ranked in it. */
  record Stage(Competition.Phase phase, List<Entry> entries) {}

  /** {@code subject} is what the name of its task or file says that it is about. */
  record Entry(String subject, Competition.Task task, BundleGold gold) {}

  private static final String NOT_DATA =
      "(?i)(metadata|readme|licen[cs]e|requirements).*|.*\\.(md|html?|pdf|py|pyc|ipynb|sh|ya?ml|png|jpe?g)";
  private static final String WAY_ON =
      "Write a task.yaml that names the gold file under 'data' and its columns under 'columns', and send it with the data files in place of the bundle.";
  private static final int MOST_LISTED = 20;

  private final BundleFiles bundle;
  private final Competition competition;
  private final BundleNotes notes;
  private final GoldTexts texts;
  private final Map<Competition.Task, List<Entry>> found = new HashMap<>();
  private final Set<String> absent = new LinkedHashSet<>();

  GoldFinder(BundleFiles bundle, Competition competition, BundleNotes notes) {
    this.bundle = bundle;
    this.competition = competition;
    this.notes = notes;
    texts = new GoldTexts(bundle, notes);
  }

  /** Without the phases that have no gold. */
  List<Stage> stages() throws IOException {
    var stages = new ArrayList<Stage>();
    for (Competition.Phase phase : competition.phases()) {
      var entries = new ArrayList<Entry>();
      for (Competition.Task task : phase.tasks()) {
        if (!found.containsKey(task)) {
          found.put(task, entries(task, phase));
        }
        entries.addAll(found.get(task));
      }
      if (entries.isEmpty()) {
        notes.leftOut("the phase %s, which has no gold".formatted(Phrases.quote(phase.name())));
      } else {
        stages.add(new Stage(phase, entries));
      }
    }
    if (stages.isEmpty()) {
      throw refusal("No phase that takes submissions has its gold in the bundle.", absent);
    }
    absent.forEach(notes::leftOut);
    return stages;
  }

  private List<Entry> entries(Competition.Task task, Competition.Phase phase) throws IOException {
    YamlValue reference = task.reference();
    if (reference == null || BundleFiles.isKey(reference)) {
      absent.add(
          "the task %s, %s"
              .formatted(
                  Phrases.quote(task.name()),
                  reference == null
                      ? "which has no reference_data"
                      : "whose data stayed on the original server as " + reference.text()));
      return List.of();
    }
    List<BundleFiles.File> files = bundle.under(reference);
    if (files.isEmpty()) {
      throw reference.mustBe("a folder or a zip in the bundle, with the gold in it");
    }
    List<BundleFiles.File> own =
        Stream.concat(data(task.input()).stream(), files.stream().filter(GoldFinder::mayBeData))
            .toList();
    List<BundleFiles.File> given = data(phase.publicData());
    if (!given.isEmpty()) {
      notes.leftOut(
          "%s as a download, nor any training data in it"
              .formatted(Phrases.quote(Objects.requireNonNull(phase.publicData()).text())));
    }
    Optional<Names.Part> part = Names.part(task.name()).or(() -> Names.part(phase.name()));
    List<BundleGold> golds =
        golds(task, files, Stream.concat(own.stream(), given.stream()).toList(), part);
    var entries = new ArrayList<Entry>();
    for (BundleGold gold : golds) {
      entries.add(
          new Entry(
              golds.size() == 1
                  ? Names.subject(task.name())
                  : String.join(" ", ownWords(gold, golds)),
              task,
              texts.join(
                  gold, Names.part(gold.file()).or(() -> part), own, given, task.inputIsSecret())));
    }
    return entries;
  }

  private List<BundleFiles.File> data(@Nullable YamlValue path) throws IOException {
    List<BundleFiles.File> files = bundle.under(path);
    if (path != null && files.isEmpty()) {
      notes.leftOut(
          "the %s %s, which %s"
              .formatted(
                  path.key(),
                  Phrases.quote(path.text()),
                  BundleFiles.isKey(path)
                      ? "stayed on the original server"
                      : "is not in the bundle"));
    }
    return files.stream().filter(GoldFinder::mayBeData).toList();
  }

  private static boolean mayBeData(BundleFiles.File file) {
    return !file.fileName().matches(NOT_DATA);
  }

  /** One file, or several that the leaderboard has columns for. */
  private List<BundleGold> golds(
      Competition.Task task,
      List<BundleFiles.File> files,
      List<BundleFiles.File> neighbours,
      Optional<Names.Part> part)
      throws IOException {
    List<BundleFiles.File> likely = files.stream().filter(GoldFinder::mayBeData).toList();
    // Names narrow the choice first, so that a faulty gold file is never passed over for a sound
    // other one.
    likely =
        narrowed(
            likely,
            file -> !file.fileName().matches("(?i).*(train|sample|example|baseline|submission).*"));
    List<BundleFiles.File> ofPart =
        likely.stream()
            .filter(file -> part.isPresent() && Names.part(file.fileName()).equals(part))
            .toList();
    if (!ofPart.isEmpty()) {
      likely =
          likely.stream()
              .filter(file -> ofPart.contains(file) || Names.part(file.fileName()).isEmpty())
              .toList();
    }
    var golds = new ArrayList<BundleGold>();
    var findings = new LinkedHashMap<BundleFiles.File, String>();
    for (BundleFiles.File file : likely) {
      try {
        golds.add(new GoldReader(bundle).read(file, neighbours));
        findings.put(file, "It could be the gold.");
      } catch (Refusal refusal) {
        findings.put(file, StringUtils.normalizeSpace(refusal.problem().text()));
      }
    }
    if (golds.isEmpty()
        || (golds.size() > 1
            && !golds.stream().allMatch(gold -> isRanked(ownWords(gold, golds))))) {
      throw refusal(
          "The gold of the task %s could not be identified.".formatted(Phrases.quote(task.name())),
          files.stream()
              .map(file ->
                  Phrases.quote(file.name())
                      + ": "
                      + findings.getOrDefault(file, "By its name it is not the gold."))
              .toList());
    }
    for (BundleFiles.File file : files) {
      if (mayBeData(file) && golds.stream().noneMatch(gold -> gold.file().equals(file.name()))) {
        notes.leftOut(
            "%s as gold (%s)"
                .formatted(
                    Phrases.quote(file.name()), findings.getOrDefault(file, "going by its name")));
      }
    }
    return golds;
  }

  private static <T> List<T> narrowed(List<T> all, Predicate<T> test) {
    List<T> kept = all.stream().filter(test).toList();
    return kept.isEmpty() ? all : kept;
  }

  /** The words of a file's name that not all the others have. */
  private static List<String> ownWords(BundleGold gold, List<BundleGold> all) {
    return Names.words(FilenameUtils.removeExtension(gold.file())).stream()
        .filter(word -> !all.stream().allMatch(other -> Names.words(other.file()).contains(word)))
        .toList();
  }

  private boolean isRanked(List<String> words) {
    return !words.isEmpty()
        && competition.columns().stream()
            .anyMatch(column -> Names.words(column.name()).containsAll(words));
  }

  private static Refusal refusal(String cause, Collection<String> findings) {
    return Refusal.invalid(
        cause + " " + WAY_ON,
        findings.stream()
            .limit(MOST_LISTED)
            .map(finding -> new Fault("bundle-gold", StringUtils.capitalize(finding), 1, List.of()))
            .toList());
  }
}
