package org.holdout.leaderboards;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.holdout.protocol.Json;
import org.holdout.scoring.Classes;
import org.holdout.scoring.ConfusionMatrix;
import org.holdout.scoring.Interval;
import org.holdout.scoring.Metric;
import org.holdout.scoring.RankRange;
import org.holdout.scoring.Ranking;
import org.holdout.storage.Sql;
import org.holdout.submissions.CountingRuns;
import org.holdout.submissions.Evaluation;
import org.holdout.submissions.StoredRuns;
import org.holdout.tasks.Contest;
import org.holdout.tasks.Datasets;

/**
 * The stored intervals of runs and rank ranges of boards, and the computing of those that are
 * missing.
 */
@ApplicationScoped
@Transactional
public class BoardStatistics {
  private static final int TOP = 100;

  /** The top's predictions are held at once, at two bytes each. */
  private static final int MOST_PREDICTIONS = 50_000_000;

  private static final int RUNS_AT_ONCE = 200;

  private record Intervals(Map<Metric, Interval> byMetric) {}

  private record Ranges(Map<Long, RankRange> bySubmission) {}

  private record Stored(long submission, String json) {}

  @PersistenceContext EntityManager entities;
  @Inject CountingRuns counting;
  @Inject StoredRuns stored;
  @Inject Datasets datasets;
  @Inject Sql sql;

  /**
   * The best of the teams' counting runs, in the final order: those that are compared with each
   * other.
   */
  public static List<CountingRuns.Run> top(Contest contest, List<CountingRuns.Run> runs) {
    return Ranking.places(
            runs.stream().filter(run -> run.counts() && !run.reference()).toList(),
            run -> contest.track().metric().merit(run.evaluation().finalScore()),
            _ -> true)
        .stream()
        .map(Ranking.Place::entry)
        .limit(Math.min(TOP, MOST_PREDICTIONS / contest.split().items()))
        .toList();
  }

  /** By submission. One that is absent has not been computed yet. */
  Map<Long, Map<Metric, Interval>> intervals(Contest contest, List<Long> submissions) {
    return sql
        .list(
            Stored.class,
            "select submission_id, json from run_intervals where split_id = ?1 and basis = ?2 and submission_id = any(?3)",
            contest.split().id(),
            basis(contest),
            submissions.toArray(Long[]::new))
        .stream()
        .collect(
            Collectors.toMap(
                Stored::submission, each -> Json.read(each.json, Intervals.class).byMetric));
  }

  /** By submission, unless they have not been computed for just these runs. */
  Optional<Map<Long, RankRange>> ranges(Contest contest, List<CountingRuns.Run> top) {
    if (top.size() < 2 || contest.track().metric().needsProbabilities()) {
      return Optional.of(Map.of());
    }
    return sql
        .list(
            String.class,
            "select json from rank_ranges where track_id = ?1 and phase_id = ?2 and basis = ?3",
            contest.track().id(),
            contest.phase().id(),
            basis(contest, top))
        .stream()
        .findFirst()
        .map(json -> Json.read(json, Ranges.class).bySubmission);
  }

  /** All that a board of one run a team shows, however long that takes. */
  public void complete(Contest contest) {
    List<CountingRuns.Run> runs = counting.withReferences(contest);
    addRanges(contest, runs);
    addIntervals(contest, runs.stream().map(CountingRuns.Run::evaluation).toList(), () -> true);
  }

  /**
   * The ranges, then the counting runs from the top, then the others. Returns whether it got
   * through.
   */
  boolean advance(Contest contest, BooleanSupplier hasTime) {
    List<CountingRuns.Run> runs = counting.withReferences(contest);
    addRanges(contest, runs);
    Stream<CountingRuns.Run> bestFirst = Stream.concat(top(contest, runs).stream(), runs.stream());
    if (!addIntervals(
        contest, bestFirst.map(CountingRuns.Run::evaluation).distinct().toList(), hasTime)) {
      return false;
    }
    List<Long> others =
        sql.list(
            Long.class,
            """
            select e.id from evaluation e join submission s on s.id = e.submission_id
            where s.track_id = ?1 and s.phase_id = ?2 and e.split_id = ?3 and not exists (
              select from run_intervals i where i.submission_id = s.id and i.split_id = ?3 and i.basis = ?4)
            limit ?5\
            """,
            contest.track().id(),
            contest.phase().id(),
            contest.split().id(),
            basis(contest),
            RUNS_AT_ONCE);
    List<Evaluation> evaluations =
        entities.unwrap(Session.class).findMultiple(Evaluation.class, others);
    return addIntervals(contest, evaluations, hasTime) && others.size() < RUNS_AT_ONCE;
  }

  private boolean addIntervals(
      Contest contest, List<Evaluation> evaluations, BooleanSupplier hasTime) {
    Classes classes = contest.track().classes();
    var done =
        new HashSet<>(
            sql.list(
                Long.class,
                "select submission_id from run_intervals where split_id = ?1 and basis = ?2 and submission_id = any(?3)",
                contest.split().id(),
                basis(contest),
                evaluations.stream().map(Evaluation::submissionId).toArray(Long[]::new)));
    // In order of id, so that two transactions that store the same runs cannot deadlock.
    var made = new TreeMap<Long, String>();
    boolean all = true;
    for (Evaluation evaluation : evaluations) {
      if (!done.contains(evaluation.submissionId())) {
        all = made.isEmpty() || hasTime.getAsBoolean();
        if (!all) {
          break;
        }
        ConfusionMatrix matrix = evaluation.outcome(classes).decisive().matrix();
        made.put(
            evaluation.submissionId(),
            Json.write(
                new Intervals(Interval.of(matrix, List.of(Metric.values()), Interval.RESAMPLES))));
      }
    }
    if (!made.isEmpty()) {
      sql.update(
          """
          insert into run_intervals select id, ?1, ?2, json from unnest(?3, ?4) made (id, json)
          on conflict (submission_id, split_id) do update set basis = excluded.basis, json = excluded.json\
          """,
          contest.split().id(),
          basis(contest),
          made.keySet().toArray(Long[]::new),
          made.values().toArray(String[]::new));
    }
    return all;
  }

  private void addRanges(Contest contest, List<CountingRuns.Run> runs) {
    List<CountingRuns.Run> top = top(contest, runs);
    if (ranges(contest, top).isPresent()) {
      return;
    }
    List<RankRange> found =
        datasets.rankRanges(
            contest,
            stored.labelsOf(contest, top.stream().map(CountingRuns.Run::evaluation).toList()));
    var ranges = new LinkedHashMap<Long, RankRange>();
    found.forEach(range -> ranges.put(top.get(ranges.size()).submission(), range));
    sql.update(
        """
        insert into rank_ranges values (?1, ?2, ?3, ?4)
        on conflict (track_id, phase_id) do update set basis = excluded.basis, json = excluded.json\
        """,
        contest.track().id(),
        contest.phase().id(),
        basis(contest, top),
        Json.write(new Ranges(ranges)));
  }

  /**
   * Besides its evaluation, a run's intervals depend only on the classes that chosen_f1 averages.
   */
  private static String basis(Contest contest) {
    return contest.track().classes().chosen().toString();
  }

  private static String basis(Contest contest, List<CountingRuns.Run> top) {
    return String.join(
        " ",
        Long.toString(contest.split().id()),
        contest.track().metric().key(),
        basis(contest),
        top.stream().map(CountingRuns.Run::submission).toList().toString());
  }
}
