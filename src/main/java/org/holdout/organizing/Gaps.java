package org.holdout.organizing;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.holdout.leaderboards.Leaderboards;
import org.holdout.protocol.Leaderboard;
import org.holdout.scoring.Classes;
import org.holdout.scoring.Interval;
import org.holdout.scoring.Metric;
import org.holdout.submissions.CountingRuns;
import org.holdout.submissions.Evaluation;
import org.holdout.submissions.StoredRuns;
import org.holdout.tasks.Contest;
import org.holdout.tasks.Datasets;
import org.holdout.tasks.Visibility;
import org.jspecify.annotations.Nullable;

/**
 * For the top of a board: each team's interval, and paired tests against the first and the one
 * above.
 */
@ApplicationScoped
class Gaps {
  static final List<String> COLUMNS =
      List.of(
          "team", "rank", "metric", "score", "low", "high", "p_against_first", "p_against_above");

  private static final int TOP = 50;

  @Inject Leaderboards leaderboards;
  @Inject CountingRuns counting;
  @Inject StoredRuns stored;
  @Inject Datasets datasets;

  /** A row of {@link #COLUMNS} for each team, with null where there is no figure. */
  List<List<@Nullable Object>> of(Visibility organizers, Contest contest) {
    Metric metric = contest.track().metric();
    Classes classes = contest.track().classes();
    Map<String, Evaluation> runs =
        counting.of(contest).stream()
            .collect(Collectors.toMap(CountingRuns.Run::team, CountingRuns.Run::evaluation));
    var above = new ArrayList<short[]>();
    var rows = new ArrayList<List<@Nullable Object>>();
    for (Leaderboard.Row team : leaderboards.live(organizers, contest).rows()) {
      Evaluation run = team.rank() == null ? null : runs.get(team.name());
      if (run == null || rows.size() == TOP) {
        continue;
      }
      Interval interval =
          organizers.uncertainty(contest.track(), contest.phase(), run.outcome(classes)).interval();
      var row = new ArrayList<@Nullable Object>();
      Collections.addAll(
          row,
          team.name(),
          team.rank(),
          metric.key(),
          team.scores().metrics().get(metric),
          interval == null ? null : interval.low(),
          interval == null ? null : interval.high());
      short[] labels = stored.labelsOf(contest, List.of(run)).getFirst();
      for (int other : new int[] {0, above.size() - 1}) {
        row.add(
            above.isEmpty() || metric.needsProbabilities()
                ? null
                : datasets
                    .pair(contest.split(), classes, labels, above.get(other))
                    .pValue(metric, Interval.RESAMPLES));
      }
      above.add(labels);
      rows.add(row);
    }
    return rows;
  }
}
