package org.holdout.organizing;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.holdout.accounts.Caller;
import org.holdout.leaderboards.BoardStatistics;
import org.holdout.protocol.Review;
import org.holdout.scoring.Classes;
import org.holdout.scoring.Metric;
import org.holdout.scoring.Ranking;
import org.holdout.submissions.CountingRuns;
import org.holdout.submissions.Evaluation;
import org.holdout.submissions.StoredRuns;
import org.holdout.tasks.Contest;
import org.holdout.tasks.Outcome;
import org.holdout.tasks.Tasks;
import org.holdout.tasks.Visibility;
import org.holdout.tasks.WrongItems;
import org.jspecify.annotations.Nullable;

/** Likely label errors, and how far the public ranking is from the private one. */
@ApplicationScoped
@Transactional
public class BoardReviews {
  @Inject Tasks tasks;
  @Inject CountingRuns counting;
  @Inject StoredRuns stored;
  @Inject WrongItems wrongItems;
  @Inject Clock clock;

  public Review of(Caller organizer, String task, String track, @Nullable String phase) {
    var visibility = new Visibility(tasks.organizedBy(organizer, task), organizer);
    Contest contest = tasks.contest(organizer, task, track, phase, clock.instant());
    List<CountingRuns.Run> runs = counting.of(contest);
    List<Evaluation> top =
        BoardStatistics.top(contest, runs).stream().map(CountingRuns.Run::evaluation).toList();
    return new Review(
        top.size(),
        wrongItems.suspects(visibility, contest, stored.labelsOf(contest, top)),
        contest.hasParts() ? moves(contest, runs) : List.of());
  }

  private static List<Review.Move> moves(Contest contest, List<CountingRuns.Run> runs) {
    Metric metric = contest.track().metric();
    Classes classes = contest.track().classes();
    List<Outcome> outcomes = runs.stream().map(run -> run.evaluation().outcome(classes)).toList();
    double[] shown =
        outcomes.stream()
            .mapToDouble(each -> metric.of(Objects.requireNonNull(each.publicPart())).orElseThrow())
            .toArray();
    double[] decisive =
        outcomes.stream().mapToDouble(each -> metric.of(each.decisive()).orElseThrow()).toArray();
    int[] shownRanks = ranks(shown, metric);
    int[] finalRanks = ranks(decisive, metric);
    return IntStream.range(0, runs.size())
        .mapToObj(at ->
            new Review.Move(
                runs.get(at).team(), shownRanks[at], finalRanks[at], shown[at], decisive[at]))
        .sorted(Comparator.comparingInt(Review.Move::privateRank))
        .toList();
  }

  private static int[] ranks(double[] scores, Metric metric) {
    int[] ranks = new int[scores.length];
    Ranking.places(
            IntStream.range(0, scores.length).boxed().toList(),
            at -> metric.merit(scores[at]),
            _ -> true)
        .forEach(place -> ranks[place.entry()] = place.rank());
    return ranks;
  }
}
