package org.holdout.submissions;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.time.Clock;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.holdout.accounts.Caller;
import org.holdout.protocol.Counts;
import org.holdout.protocol.Json;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.Remedy;
import org.holdout.protocol.RunNote;
import org.holdout.protocol.SubmissionView;
import org.holdout.storage.Locks;
import org.holdout.storage.Sql;
import org.holdout.tasks.Task;
import org.holdout.tasks.TaskLog;
import org.holdout.tasks.Team;
import org.holdout.tasks.Teams;
import org.holdout.tasks.Visibility;
import org.jspecify.annotations.Nullable;

/** What a team decides about its own runs. An organizer can decide it too, with a reason. */
@ApplicationScoped
@Transactional
public class RunChoices {
  @Inject Submissions submissions;
  @Inject Teams teams;
  @Inject TaskLog log;
  @Inject Locks locks;
  @Inject Sql sql;
  @Inject Clock clock;

  /** At any time, since a method is often written up after the deadline. */
  public SubmissionView describe(Caller caller, long id, RunNote note) {
    submissions.find(caller, id).note = Json.write(note);
    return submissions.get(caller, id);
  }

  public SubmissionView choose(Caller caller, long id, @Nullable String reason) {
    Submission run = changeable(caller, id, "Chose", reason);
    if (run.phase.counts() != Counts.CHOSEN) {
      throw Refusal.conflict("No run can be chosen in this phase. " + run.phase.counts().meaning());
    }
    if (submissions.get(caller, id).standing().goldVersion() == null
        || run.withdrawn
        || !run.ranked) {
      throw Refusal.conflict("Only a run that is scored, ranked and not withdrawn can be chosen.");
    }
    sql.update(
        "update submission set chosen = (id = ?1) where team_id = ?2 and track_id = ?3 and phase_id = ?4",
        id,
        run.team.id(),
        run.track.id(),
        run.phase.id());
    return submissions.get(caller, id);
  }

  /** The next run by the phase's rule takes its place. Its quota is not given back. */
  public SubmissionView withdraw(
      Caller caller, long id, boolean withdrawn, @Nullable String reason) {
    Submission run = changeable(caller, id, withdrawn ? "Withdrew" : "Restored", reason);
    boolean organizing = new Visibility(run.track.task(), caller).organizing();
    if (run.overruled && !organizing) {
      throw Refusal.forbidden("The organizers withdrew this run, so only they can restore it.");
    }
    run.withdrawn = withdrawn;
    run.overruled = withdrawn && organizing;
    return submissions.get(caller, id);
  }

  private Submission changeable(Caller caller, long id, String act, @Nullable String reason) {
    Submission run = submissions.find(caller, id);
    Task task = run.track.task();
    locks.take(run.team.lockOfRuns());
    Optional<Team> own = teams.of(caller, task).filter(team -> team.id() == run.team.id());
    if (new Visibility(task, caller).organizing()
        && (own.isEmpty() || StringUtils.isNotBlank(reason))) {
      log.record(
          caller,
          task,
          "%s submission %d of %s.".formatted(act, id, run.team.name()),
          Remedy.need("The reason", reason));
    } else {
      run.phase.requireOpenAt(clock.instant(), teams.extensions(own));
    }
    return run;
  }
}
