package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.holdout.leaderboards.Boards;
import org.holdout.leaderboards.Comparisons;
import org.holdout.protocol.BoardQuery;
import org.holdout.protocol.Comparison;
import org.holdout.protocol.Difference;
import org.holdout.protocol.Leaderboard;
import org.holdout.protocol.Results;
import org.holdout.protocol.SubmissionView;
import org.holdout.scoring.Interval;
import org.holdout.scoring.Metric;
import org.holdout.submissions.Submissions;
import org.jspecify.annotations.Nullable;

/** Two runs of a board, and whether they really differ. */
@Named
@RequestScoped
@At(path = At.TRACK + "/compare", view = "compare", kept = true)
public class ComparePage implements Page {
  @Inject Visit visit;
  @Inject TaskPage here;
  @Inject Boards boards;
  @Inject Submissions submissions;
  @Inject Comparisons comparisons;
  private final Map<Long, String> choices = new LinkedHashMap<>();
  private @Nullable Comparison comparison;

  /** Where the address names no run, it takes the best ones. */
  @Override
  public void load() {
    here.load();
    String track = here.getTrack().slug();
    String phase = here.getPhase().slug();
    Leaderboard board =
        boards.of(
            visit.getCaller(), here.getTask(), track, BoardQuery.whole(phase).with("page", "1"));
    for (Leaderboard.Row row : board.rows()) {
      if (row.entry() != null) {
        choices.put(
            row.entry().submission(),
            "%s, %s".formatted(row.name(), board.printed(row, board.order())));
      }
    }
    if (here.getTask().team() != null) {
      for (SubmissionView run : submissions.list(visit.getCaller(), here.slug(), null)) {
        if (run.track().equals(track)
            && run.phase().equals(phase)
            && run.scores() != null
            && !run.standing().withdrawn()
            && run.standing().ranked()) {
          choices.putIfAbsent(
              run.id(),
              "%s's run %d, %s".formatted(run.team(), run.id(), run.printed(run.metric())));
        }
      }
    }
    var asked = new HashMap<>(Map.of("phase", phase));
    for (String name : List.of("a", "b", "metric")) {
      Optional.ofNullable(visit.parameter(name)).ifPresent(value -> asked.put(name, value));
    }
    for (String side : List.of("a", "b")) {
      choices.keySet().stream()
          .map(Object::toString)
          .filter(id -> !asked.containsValue(id))
          .findFirst()
          .ifPresent(id -> asked.putIfAbsent(side, id));
    }
    if (asked.containsKey("b") || board.results() != Results.FULL) {
      Comparison found = comparisons.of(visit.getCaller(), here.slug(), track, asked::get);
      Stream.of(found.a(), found.b())
          .forEach(side ->
              choices.putIfAbsent(
                  side.submission(), "%s's run %d".formatted(side.name(), side.submission())));
      comparison = found;
    }
  }

  /** Absent while the board has fewer than two runs. */
  public @Nullable Comparison getComparison() {
    return comparison;
  }

  public List<Map.Entry<Long, String>> getChoices() {
    return List.copyOf(choices.entrySet());
  }

  /** Those that both runs have. */
  public List<Metric> getMetrics() {
    Comparison shown = Objects.requireNonNull(comparison);
    return shown.a().scores().metrics().keySet().stream()
        .filter(shown.b().scores().metrics()::containsKey)
        .toList();
  }

  /** The difference's interval, on an axis with 0 in its middle. */
  public String getPlot() {
    Difference test = Objects.requireNonNull(comparison).test();
    List<Double> ends = Objects.requireNonNull(test.interval());
    double reach = Math.max(0.001, 1.15 * Math.max(-ends.getFirst(), ends.getLast()));
    return new Scale(-reach, reach)
            .style(test.difference(), new Interval(ends.getFirst(), ends.getLast()))
        + "--mark:50%";
  }
}
