package org.holdout.leaderboards;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.holdout.protocol.BoardQuery;
import org.holdout.protocol.Cited;
import org.holdout.protocol.Execution;
import org.holdout.protocol.Json;
import org.holdout.protocol.Leaderboard;
import org.holdout.protocol.Measure;
import org.holdout.protocol.RunNote;
import org.holdout.protocol.SubmissionView;
import org.holdout.scoring.Classes;
import org.holdout.scoring.Scores;
import org.holdout.scoring.Tally;
import org.holdout.submissions.CountingRuns;
import org.holdout.tasks.Contest;
import org.holdout.tasks.Outcome;
import org.holdout.tasks.Visibility;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to place a row. The row itself is made only if it is on the page that was asked
 * for.
 *
 * @param ranked whether it is a team's counting run
 * @param score unrounded, and absent where it is hidden or the run has none
 */
record Standing(
    Leaderboard.Kind kind,
    String name,
    boolean ranked,
    boolean model,
    Optional<Double> score,
    Supplier<Leaderboard.Row> row) {
  static Standing of(Cited cited, Measure order) {
    var row =
        new Leaderboard.Row(
            Leaderboard.Kind.BASELINE,
            cited.system(),
            null,
            null,
            cited.scores(),
            null,
            null,
            cited);
    return new Standing(
        row.kind(),
        row.name(),
        false,
        false,
        order.of(cited).map(figure -> figure.value().doubleValue()),
        () -> row);
  }

  /** Of an edition. */
  static Standing of(Leaderboard.Row row, Measure order) {
    Leaderboard.Entry entry = Objects.requireNonNull(row.entry());
    return new Standing(
        row.kind(),
        row.name(),
        row.kind() == Leaderboard.Kind.TEAM,
        entry.kind() == SubmissionView.Kind.MODEL,
        order.of(row.scores()),
        () -> row);
  }

  static Standing of(
      CountingRuns.Run run,
      Measure order,
      Visibility visibility,
      Contest contest,
      Classes classes) {
    Leaderboard.Kind kind = run.reference() ? Leaderboard.Kind.REFERENCE : Leaderboard.Kind.TEAM;
    String name = run.name();
    boolean ranked = run.counts() && !run.reference();
    Optional<Tally> basis = visibility.basis(contest.phase(), run.evaluation().outcome(classes));
    if (basis.isEmpty()) {
      // Not even which run counts: under another phase's veil it may have been picked by score.
      var row = new Leaderboard.Row(kind, name, null, null, Scores.NONE, null, null, null);
      return new Standing(kind, name, ranked, false, Optional.empty(), () -> row);
    }
    String label = order.label();
    Optional<Double> score =
        label == null
            ? order.metric().of(basis.get()).stream().boxed().findFirst()
            : Optional.of(basis.get().matrix().f1(classes.labels().indexOf(label)));
    return new Standing(
        kind,
        name,
        ranked,
        run.kind() == SubmissionView.Kind.MODEL,
        score,
        () -> {
          Outcome outcome = run.evaluation().outcome(classes);
          var entry =
              new Leaderboard.Entry(
                  run.submission(),
                  run.kind(),
                  run.receivedAt(),
                  run.reference() ? 1 : run.runs(),
                  ranked,
                  List.of(),
                  run.execution() == null ? null : Json.read(run.execution(), Execution.class),
                  Json.read(run.note(), RunNote.class),
                  run.late());
          Scores scores =
              visibility.scores(contest.track(), contest.phase(), outcome, true).orElseThrow();
          return new Leaderboard.Row(kind, name, null, null, scores, null, entry, null);
        });
  }

  boolean isAmong(BoardQuery.@Nullable Only only) {
    return switch (only) {
      case null -> true;
      case TEAMS -> kind == Leaderboard.Kind.TEAM;
      case BASELINES -> kind != Leaderboard.Kind.TEAM;
      case MODELS -> model;
    };
  }
}
