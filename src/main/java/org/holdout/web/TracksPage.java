package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.holdout.leaderboards.Boards;
import org.holdout.protocol.BoardQuery;
import org.holdout.protocol.Leaderboard;

/** A phase's boards side by side, a row for each team. */
@Named
@RequestScoped
@At(path = At.TASK + "/tracks", view = "tracks", kept = true)
public class TracksPage implements Page {
  /** Its row on each board, by track. */
  public record Entrant(String name, Map<String, Leaderboard.Row> rows) {
    private double meanRank() {
      return rows.values().stream()
          .map(Leaderboard.Row::rank)
          .filter(Objects::nonNull)
          .mapToInt(rank -> rank)
          .average()
          .orElse(Double.MAX_VALUE);
    }
  }

  @Inject Visit visit;
  @Inject TaskPage here;
  @Inject Browsing browsing;
  @Inject Boards source;
  private List<Leaderboard> boards = List.of();
  private List<Entrant> entrants = List.of();

  @Override
  public void load() {
    here.load();
    String phase = here.getPhase().slug();
    boards =
        here.getTask().tracks().stream()
            .filter(track -> track.phases().contains(phase))
            .map(track ->
                source.of(visit.getCaller(), here.getTask(), track.slug(), BoardQuery.whole(phase)))
            .toList();
    var byName = new TreeMap<String, Entrant>(String.CASE_INSENSITIVE_ORDER);
    for (Leaderboard board : boards) {
      for (Leaderboard.Row row : board.rows()) {
        if (row.kind() == Leaderboard.Kind.TEAM) {
          byName
              .computeIfAbsent(row.name(), name -> new Entrant(name, new HashMap<>()))
              .rows
              .put(board.track(), row);
        }
      }
    }
    entrants =
        byName.values().stream()
            .sorted(
                Comparator.comparingInt((Entrant each) -> -each.rows.size())
                    .thenComparingDouble(Entrant::meanRank))
            .toList();
  }

  public List<Leaderboard> getBoards() {
    return boards;
  }

  public Browsing.Part<Entrant> getEntrants() {
    return browsing.part(entrants, BoardQuery.PAGE_SIZE);
  }
}
