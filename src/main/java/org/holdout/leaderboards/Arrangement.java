package org.holdout.leaderboards;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.holdout.protocol.BoardQuery;
import org.holdout.protocol.Cited;
import org.holdout.protocol.Execution;
import org.holdout.protocol.Leaderboard;
import org.holdout.protocol.Leaderboard.Row;
import org.holdout.protocol.Measure;
import org.holdout.protocol.Refusal;
import org.holdout.scoring.Ranking;
import org.jspecify.annotations.Nullable;

/** Runs and cited baselines in one order, and the part of it that a query asks for. */
final class Arrangement {
  private static final int MOST_UNPAGED_RUNS = 10_000;
  private static final int MOST_MODELS = 100;

  private record Placed(Standing standing, @Nullable Integer rank) {}

  private final Measure order;
  private final List<Cited> comparable;
  private final UnaryOperator<Execution> shown;
  private final List<Placed> all = new ArrayList<>();

  /** Only a team's counting run takes a rank. */
  Arrangement(
      Measure order, List<Standing> runs, List<Cited> comparable, UnaryOperator<Execution> shown) {
    this.order = order;
    this.comparable = comparable;
    this.shown = shown;
    Map<Boolean, List<Standing>> scored =
        Stream.concat(runs.stream(), comparable.stream().map(cited -> Standing.of(cited, order)))
            .collect(Collectors.partitioningBy(each -> each.score().isPresent()));
    for (Ranking.Place<Standing> place :
        Ranking.places(
            scored.getOrDefault(true, List.of()),
            each -> order.merit(each.score().orElseThrow()),
            Standing::ranked)) {
      all.add(new Placed(place.entry(), place.entry().ranked() ? place.rank() : null));
    }
    scored.getOrDefault(false, List.of()).stream()
        .sorted(Comparator.comparing(Standing::name, String.CASE_INSENSITIVE_ORDER))
        .forEach(each -> all.add(new Placed(each, null)));
  }

  int teams() {
    return (int) all.stream().filter(each -> each.standing.ranked()).count();
  }

  int pages(BoardQuery query) {
    return (int) Math.max(1, Math.ceilDiv(wanted(query).count(), BoardQuery.PAGE_SIZE));
  }

  List<Row> rows(BoardQuery query) {
    if (query.page() > 0) {
      return wanted(query)
          .skip((query.page() - 1L) * BoardQuery.PAGE_SIZE)
          .limit(BoardQuery.PAGE_SIZE)
          .map(this::row)
          .toList();
    }
    if (query.everyRun() && wanted(query).count() > MOST_UNPAGED_RUNS) {
      throw Refusal.invalid(
          "This board has more than %,d runs. Ask for one page at a time, from page=1."
              .formatted(MOST_UNPAGED_RUNS));
    }
    return wanted(query).map(this::row).toList();
  }

  Optional<Cited> bestPublished() {
    return comparable.stream()
        .max(
            Comparator.comparingDouble(
                cited -> order.merit(order.of(cited).orElseThrow().value().doubleValue())));
  }

  List<Leaderboard.Model> models() {
    var models = new ArrayList<Leaderboard.Model>();
    for (Placed each : all) {
      if (each.standing.model() && models.size() < MOST_MODELS) {
        Row row = row(each);
        Execution execution = Objects.requireNonNull(row.entry()).execution();
        if (execution != null) {
          order
              .of(row.scores())
              .ifPresent(score -> models.add(new Leaderboard.Model(row.name(), score, execution)));
        }
      }
    }
    return models;
  }

  private Stream<Placed> wanted(BoardQuery query) {
    return all.stream().filter(each -> each.standing.isAmong(query.only()));
  }

  private Row row(Placed placed) {
    Row row = placed.standing.row().get();
    Leaderboard.Entry entry = row.entry();
    if (entry == null) {
      return row;
    }
    List<String> matches =
        comparable.stream()
            .filter(cited ->
                placed.standing.score().filter(order.of(cited).orElseThrow()::matches).isPresent())
            .map(Cited::system)
            .toList();
    return new Row(
        row.kind(),
        row.name(),
        placed.rank,
        row.rankRange(),
        row.scores(),
        row.intervals(),
        new Leaderboard.Entry(
            entry.submission(),
            entry.kind(),
            entry.receivedAt(),
            entry.runs(),
            entry.counts(),
            matches,
            entry.execution() == null ? null : shown.apply(entry.execution()),
            entry.note(),
            entry.late()),
        null);
  }
}
