package org.holdout.tasks;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.holdout.accounts.Caller;
import org.holdout.formats.BaselinesYaml;
import org.holdout.protocol.Cited;
import org.holdout.protocol.Measure;
import org.holdout.protocol.Refusal;
import org.holdout.scoring.LabelSet;

/** A track's published results, and which of them can stand on a board. */
@ApplicationScoped
@Transactional
public class Baselines {
  /** A baseline with the id that removes it. */
  public record Listed(long id, Cited cited) {}

  public static final int MOST_BYTES = 1 << 20;

  @PersistenceContext EntityManager entities;
  @Inject Tasks tasks;

  public List<Listed> toManage(Caller organizer, String task, String track) {
    return of(tasks.organizedBy(organizer, task).track(track));
  }

  public List<Listed> of(Caller caller, String task, String track) {
    return of(tasks.get(caller, task).track(track));
  }

  /**
   * The results that concern this board. A figure is ranked only against runs on the same items
   * with the same metric, so any other comes with the reason why it is not.
   */
  public List<Cited> concerning(Contest contest, Measure order) {
    var concerning = new ArrayList<Cited>();
    for (Listed listed : of(contest.track())) {
      Cited cited = listed.cited;
      boolean hasItsOwnBoard =
          contest.task().phasesOf(contest.track()).stream()
              .anyMatch(phase -> phase.split.equals(cited.split()));
      if (cited.split().equals(contest.split().name) || !hasItsOwnBoard) {
        concerning.add(obstacle(cited, contest, order).map(cited::apartBecause).orElse(cited));
      }
    }
    return concerning;
  }

  private static Optional<String> obstacle(Cited cited, Contest contest, Measure order) {
    if (cited.notComparable() != null) {
      return Optional.of(cited.notComparable());
    }
    if (!cited.split().equals(contest.split().name)) {
      return Optional.of("No board here scores the split '%s'.".formatted(cited.split()));
    }
    if (cited.items() != null && cited.items() != contest.split().items) {
      return Optional.of(
          "The source scored %,d items, and this copy has %,d."
              .formatted(cited.items(), contest.split().items));
    }
    if (contest.hasParts()) {
      return Optional.of("The source scored the whole split, and this board a part of it.");
    }
    if (order.of(cited).isEmpty()) {
      return Optional.of(
          "The source does not give %s. Order the board by a metric that it gives."
              .formatted(order.title()));
    }
    return Optional.empty();
  }

  /** Adds the tables in this YAML, or JSON. */
  public void add(Caller organizer, String task, String trackSlug, byte[] yaml, String name) {
    Track track = tasks.organizedBy(organizer, task).track(trackSlug);
    if (yaml.length > MOST_BYTES) {
      throw Refusal.tooLarge("A file of baselines may have 1 MB.");
    }
    var splits = track.dataset.splits.stream().map(Split::name).collect(Collectors.toSet());
    List<Cited> added =
        new BaselinesYaml(track.metric, splits).read(new ByteArrayInputStream(yaml), name);
    List<Listed> before = of(track);
    for (Cited cited : added) {
      if (before.stream()
          .map(Listed::cited)
          .anyMatch(old ->
              old.system().equals(cited.system())
                  && old.source().equals(cited.source())
                  && old.split().equals(cited.split()))) {
        throw Refusal.conflict(
            "'%s' from %s is there already. Remove it first."
                .formatted(cited.system(), cited.source()));
      }
    }
    store(track, added);
  }

  public void remove(Caller organizer, String task, String trackSlug, long id) {
    Track track = tasks.organizedBy(organizer, task).track(trackSlug);
    Baseline baseline = entities.find(Baseline.class, id);
    if (baseline == null || baseline.trackId != track.id) {
      throw Refusal.notFound("This track has no baseline %d.".formatted(id));
    }
    entities.remove(baseline);
  }

  void store(Track track, List<Cited> results) {
    LabelSet labels = track.dataset.labelSet();
    for (Cited cited : results) {
      var figures = new ArrayList<Baseline.Figure>();
      for (Cited.Figure figure : cited.figures()) {
        String label = figure.label();
        if (label != null && labels.indexOf(label) == LabelSet.NONE) {
          throw Refusal.invalid(
              "The baseline '%s' has a figure for '%s', which is not one of the labels: %s."
                  .formatted(cited.system(), label, String.join(", ", track.labels)));
        }
        figures.add(
            new Baseline.Figure(
                label == null ? null : labels.name(labels.indexOf(label)),
                figure.metric(),
                figure.value()));
      }
      entities.persist(new Baseline(track, cited, figures));
    }
  }

  List<Listed> of(Track track) {
    return entities
        .createQuery(
            "from Baseline b left join fetch b.figures where b.trackId = :track order by b.id",
            Baseline.class)
        .setParameter("track", track.id)
        .getResultList()
        .stream()
        .map(baseline -> new Listed(baseline.id, baseline.cited()))
        .toList();
  }
}
