package org.holdout.leaderboards;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import org.holdout.accounts.Caller;
import org.holdout.protocol.BoardQuery;
import org.holdout.protocol.Leaderboard;
import org.holdout.protocol.TaskView;
import org.holdout.storage.Derived;
import org.holdout.tasks.Revisions;

/**
 * Where the doors get boards. One is derived once for all readers of an audience, until it changes.
 */
@ApplicationScoped
public class Boards {
  private record Key(String task, String track, boolean organizers, BoardQuery query) {}

  private final Derived<Key, Leaderboard> kept = new Derived<>(board -> 4 * board.rows().size());

  @Inject Leaderboards leaderboards;
  @Inject Revisions revisions;

  /** {@code task} is this caller's view of it, which shows that they may see it. */
  public Leaderboard of(Caller caller, TaskView task, String track, BoardQuery asked) {
    boolean organizers = task.organizing() && !caller.previewing();
    BoardQuery query =
        asked.phase() == null ? asked.with("phase", task.track(track).defaultPhase()) : asked;
    return kept.get(
        new Key(task.slug(), track, organizers, query),
        () -> revisions.of(task.slug()),
        // Also if the caller has just become an organizer, everyone's copy holds nothing hidden.
        () ->
            leaderboards.of(
                organizers ? caller : caller.asParticipant(), task.slug(), track, query));
  }
}
