package org.holdout.tasks;

import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.holdout.accounts.Caller;
import org.holdout.formats.TaskSpec;
import org.holdout.protocol.About;
import org.holdout.protocol.Audience;
import org.holdout.protocol.Json;
import org.holdout.protocol.TaskView;
import org.holdout.protocol.Typed;
import org.jspecify.annotations.Nullable;

/**
 * A shared task or a standing benchmark. Each of its phases applies to every track with that split.
 */
@Entity
public class Task {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  String slug;
  String title;
  String summary;
  String description;
  String terms;
  String licence;
  String citation;
  String bibtex;
  String guidelines;
  boolean labelsPublicElsewhere;
  boolean downloads;

  @Enumerated(EnumType.STRING)
  Audience listing;

  boolean approval;
  String pages;
  List<String> releasedSplits = List.of();
  List<String> audit;
  Instant createdAt;

  private record Pages(List<TaskView.Page> pages) {}

  @ElementCollection
  @CollectionTable(name = "task_organizer", joinColumns = @JoinColumn(name = "task_id"))
  @Column(name = "account_id")
  Set<Long> organizers = new HashSet<>();

  @OneToMany(mappedBy = "task")
  @OrderBy("id")
  List<Track> tracks = new ArrayList<>();

  @OneToMany(mappedBy = "task")
  @OrderBy("id")
  List<Phase> phases = new ArrayList<>();

  protected Task() {}

  Task(TaskSpec spec, List<String> audit, Caller organizer, Instant now) {
    this.audit = audit;
    slug = spec.slug();
    createdAt = now;
    organizers.add(organizer.id());
    describe(spec);
  }

  final void describe(TaskSpec spec) {
    title = spec.title();
    summary = spec.summary();
    description = spec.about().description();
    terms = spec.terms();
    licence = spec.about().licence();
    citation = spec.about().citation();
    bibtex = spec.about().bibtex();
    guidelines = spec.about().guidelines();
    downloads = spec.downloads();
    labelsPublicElsewhere = spec.labelsPublicElsewhere();
    listing = spec.listing();
    approval = spec.approval();
    pages = Json.write(new Pages(spec.pages()));
  }

  List<TaskView.Page> pages() {
    return Json.read(pages, Pages.class).pages;
  }

  /** Uploads share this lock, and whatever needs the task's runs to hold still takes it. */
  public String lockOfRuns() {
    return "runs of task " + id;
  }

  /** Each track in each of its phases. */
  public List<Contest> contests() {
    return tracks.stream()
        .flatMap(track -> phasesOf(track).stream().map(phase -> Contest.of(track, phase)))
        .toList();
  }

  public Phase phase(String wanted) {
    return Typed.oneOf("phase", wanted, phases, Phase::slug);
  }

  public String title() {
    return title;
  }

  public long id() {
    return id;
  }

  public String slug() {
    return slug;
  }

  public List<String> trackSlugs() {
    return tracks.stream().map(Track::slug).toList();
  }

  About about() {
    return new About(description, guidelines, licence, citation, bibtex);
  }

  public Track track(String wanted) {
    return Typed.oneOf("track", wanted, tracks, Track::slug);
  }

  List<Phase> phasesOf(Track track) {
    return phases.stream()
        .filter(phase -> track.dataset.findSplit(phase.split).isPresent())
        .toList();
  }

  List<Phase> phasesOn(String split) {
    return phases.stream().filter(phase -> phase.split.equals(split)).toList();
  }

  /**
   * The named phase, or else the one that a sender must mean: the last to have opened, one on
   * hidden labels before any other. It stays so after it closes, so a late run is refused and does
   * not slip into practice. Of several that are open on its split, it is the first. While a team's
   * own extension runs, it is that one.
   */
  Phase phase(Track track, @Nullable String wanted, Instant now, Extensions extensions) {
    List<Phase> all = phasesOf(track);
    if (wanted != null) {
      return Typed.oneOf("phase", wanted, all, Phase::slug);
    }
    for (Phase phase : all) {
      if (phase.state(now) == TaskView.State.CLOSED
          && phase.state(now, extensions) == TaskView.State.OPEN) {
        return phase;
      }
    }
    List<Phase> opened =
        all.stream()
            .filter(phase -> phase.hasOpened(now))
            .sorted(
                Comparator.comparing(
                    phase -> Objects.requireNonNullElse(phase.opensAt, Instant.MIN)))
            .toList()
            .reversed();
    Phase latest =
        opened.stream()
            .filter(phase -> track.dataset.split(phase.split).labelsHidden)
            .findFirst()
            .orElse(opened.isEmpty() ? all.getFirst() : opened.getFirst());
    return phasesOn(latest.split).stream()
        .filter(phase -> phase.state(now) == TaskView.State.OPEN)
        .findFirst()
        .orElse(latest);
  }
}
