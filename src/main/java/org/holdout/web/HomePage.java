package org.holdout.web;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.holdout.accounts.Caller;
import org.holdout.leaderboards.Boards;
import org.holdout.protocol.BoardQuery;
import org.holdout.protocol.Leaderboard;
import org.holdout.protocol.TaskView;
import org.holdout.tasks.Tasks;
import org.jspecify.annotations.Nullable;

/** The tasks, with their deadlines and the top of each board. */
@Named
@RequestScoped
@At(path = "/", view = "home", kept = true)
public class HomePage implements Page {
  private static final int PAGE_SIZE = 24;
  private static final int TOP = 3;
  private static final int MOST_DEADLINES = 6;

  public record Card(TaskView task, List<Top> tracks) {}

  /** The first teams, or where there is none the first baselines. */
  public record Top(TaskView.Track track, Leaderboard board, List<Leaderboard.Row> rows) {}

  public record Deadline(TaskView task, TaskView.Phase phase) {}

  @Inject Visit visit;
  @Inject Browsing browsing;
  @Inject Tasks tasks;
  @Inject Boards boards;
  private List<TaskView> found = List.of();
  private List<Card> cards = List.of();
  private Browsing.@Nullable Part<TaskView> part;

  @Override
  public void load() {
    found =
        tasks.all(visit.getCaller()).stream()
            .filter(this::matches)
            .sorted(Comparator.comparing(task -> !isOpen(task)))
            .toList();
    part = browsing.part(found, PAGE_SIZE);
    cards =
        part.rows().stream()
            .map(task ->
                new Card(task, task.tracks().stream().map(track -> top(task, track)).toList()))
            .toList();
  }

  private boolean matches(TaskView task) {
    return browsing.finds(
        task.slug(),
        task.title(),
        task.summary(),
        task.about().description(),
        task.tracks().stream()
            .map(track -> track.slug() + " " + track.title())
            .collect(Collectors.joining(" ")));
  }

  private static boolean isOpen(TaskView task) {
    return task.phases().stream().anyMatch(phase -> phase.state() == TaskView.State.OPEN);
  }

  /** As entrants see it, since an organizer's home page may be on a projector. */
  private Top top(TaskView task, TaskView.Track track) {
    Caller reader = visit.getCaller().asParticipant();
    BoardQuery first = BoardQuery.whole(null).with("page", "1");
    Leaderboard board = boards.of(reader, task, track.slug(), first);
    List<Leaderboard.Row> scored =
        board.rows().stream().filter(row -> board.score(row).isPresent()).toList();
    List<Leaderboard.Row> teams = scored.stream().filter(row -> row.rank() != null).toList();
    return new Top(track, board, (teams.isEmpty() ? scored : teams).stream().limit(TOP).toList());
  }

  public Browsing.@Nullable Part<TaskView> getPart() {
    return part;
  }

  public List<Card> getCards() {
    return cards;
  }

  /** The next ones. */
  public List<Deadline> getDeadlines() {
    return found.stream()
        .flatMap(task -> task.phases().stream().map(phase -> new Deadline(task, phase)))
        .filter(each ->
            each.phase.closes() != null
                && (each.phase.state() == TaskView.State.OPEN
                    || each.phase.state() == TaskView.State.UPCOMING))
        .sorted(Comparator.comparing(each -> Objects.requireNonNull(each.phase.closes())))
        .limit(MOST_DEADLINES)
        .toList();
  }
}
