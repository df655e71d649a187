package org.holdout.tasks;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.util.List;
import org.holdout.accounts.Caller;
import org.holdout.protocol.Json;
import org.holdout.protocol.Membership.State;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.Remedy;
import org.holdout.storage.Sql;
import org.jspecify.annotations.Nullable;

/**
 * What organizers decide about teams: approval, disqualification and merging. All can be undone.
 */
@ApplicationScoped
@Transactional
public class TeamRemedies {
  @Inject Tasks tasks;
  @Inject Teams teams;
  @Inject TaskLog log;
  @Inject Announcements announcements;
  @Inject Sql sql;

  /** Those of them that are waiting. */
  public void approve(Caller organizer, String slug, List<String> names) {
    Task task = tasks.organizedBy(organizer, slug);
    teams.lock(task);
    List<Team> waiting =
        names.stream()
            .map(name -> teams.named(task, name))
            .distinct()
            .filter(team -> team.state == State.PENDING)
            .toList();
    if (waiting.isEmpty()) {
      throw Refusal.invalid("Name at least one team that is waiting for approval.");
    }
    for (Team team : waiting) {
      team.state = State.APPROVED;
      team.admitted = true;
      announcements.tell(task, team, "The organizers approved the team %s.".formatted(team.name));
    }
    log.record(
        organizer,
        task,
        "Approved %s.".formatted(String.join(", ", waiting.stream().map(Team::name).toList())),
        "");
  }

  /** The team reads the reason. Its runs are kept. */
  public void disqualify(Caller organizer, String slug, Remedy remedy) {
    Task task = held(organizer, slug);
    Team team = inState(task, remedy.team(), State.APPROVED, State.PENDING);
    team.state = State.DISQUALIFIED;
    team.reason = remedy.requireReason();
    announcements.tell(
        task, team, "The team %s was disqualified: %s".formatted(team.name, team.reason));
    log.record(organizer, task, "Disqualified %s.".formatted(team.name), team.reason);
  }

  public void reinstate(Caller organizer, String slug, Remedy remedy) {
    Task task = held(organizer, slug);
    Team team = inState(task, remedy.team(), State.DISQUALIFIED);
    team.restore();
    announcements.tell(task, team, "The team %s is no longer disqualified.".formatted(team.name));
    log.record(organizer, task, "Reinstated %s.".formatted(team.name), remedy.requireReason());
  }

  /** The members and the runs of one go to the other, whose quota they then use. */
  public void merge(Caller organizer, String slug, Remedy remedy) {
    Task task = held(organizer, slug);
    Team team = inState(task, remedy.team(), State.APPROVED, State.PENDING);
    Team into = inState(task, remedy.into(), State.APPROVED);
    if (team.id == into.id || sql.any("select from team where merged_into = ?1", team.id)) {
      throw Refusal.conflict(
          "A team cannot be merged into itself, or while others are merged into it.");
    }
    announcements.tell(
        task, team, "The team %s was merged into %s.".formatted(team.name, into.name));
    team.state = State.MERGED;
    team.mergedInto = into.id;
    for (String table : List.of("team_member", "submission")) {
      sql.update(
          "update " + table + " set team_id = ?2, merged_from = ?1 where team_id = ?1",
          team.id,
          into.id);
    }
    log.record(
        organizer,
        task,
        "Merged %s into %s.".formatted(team.name, into.name),
        remedy.requireReason());
  }

  /** Runs that were sent since stay where they are. */
  public void unmerge(Caller organizer, String slug, Remedy remedy) {
    Task task = held(organizer, slug);
    Team team = inState(task, remedy.team(), State.MERGED);
    team.restore();
    for (String table : List.of("team_member", "submission")) {
      sql.update(
          "update " + table + " set team_id = ?1, merged_from = null where merged_from = ?1",
          team.id);
    }
    announcements.tell(task, team, "The team %s is on its own again.".formatted(team.name));
    log.record(
        organizer, task, "Undid the merge of %s.".formatted(team.name), remedy.requireReason());
  }

  private Task held(Caller organizer, String slug) {
    Task task = tasks.heldStill(organizer, slug);
    teams.lock(task);
    return task;
  }

  private Team inState(Task task, @Nullable String name, State... states) {
    Team team = teams.named(task, name);
    if (!List.of(states).contains(team.state)) {
      throw Refusal.conflict(
          "This cannot be done while the team '%s' is %s."
              .formatted(team.name, Json.word(team.state)));
    }
    return team;
  }
}
