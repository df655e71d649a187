package org.holdout.runs;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.util.Objects;
import org.holdout.accounts.Caller;
import org.holdout.protocol.ModelView.Progress;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.SubmissionView;
import org.holdout.storage.Sql;
import org.holdout.submissions.Submissions;
import org.holdout.tasks.Tasks;

/**
 * A model's run as its team follows it: its place in the queue, its progress, and cancelling it.
 */
@ApplicationScoped
@Transactional
public class Runs {
  private record State(boolean running, int percent, boolean needsGpu, long ahead) {}

  @Inject Sql sql;
  @Inject Submissions submissions;
  @Inject Tasks tasks;
  @Inject RunQueue queue;
  @Inject Workers workers;

  /** The submission, with its progress if it is still to be scored. */
  public SubmissionView follow(Caller caller, long id) {
    return withProgress(caller, submissions.get(caller, id));
  }

  public SubmissionView withProgress(Caller caller, SubmissionView submission) {
    if (!submission.waiting()) {
      return submission;
    }
    boolean gpuOnline = workers.anyOnline(true);
    // A run that waits for a GPU which is not there holds up nobody.
    return sql
        .list(
            State.class,
            """
            select leased_until is not null, percent, needs_gpu, (
              select count(*) from run
              where %s and (turn, id) < (own.turn, own.id) and (?2 or own.needs_gpu or not needs_gpu))
            from run own where submission_id = ?1 and ended_at is null\
            """
                .formatted(RunQueue.WAITING),
            submission.id(),
            gpuOnline)
        .stream()
        .findFirst()
        .map(state ->
            submission.with(
                state.running ? running(caller, submission, state) : queued(state, gpuOnline)))
        .orElse(submission);
  }

  private Progress running(Caller caller, SubmissionView submission, State state) {
    if (Objects.requireNonNull(submission.model()).trial() == null) {
      return new Progress(null, null, "The model is in its trial on public texts.");
    }
    return new Progress(
        null,
        submissions.showsRun(caller, submission.id()) ? state.percent : null,
        "The model has passed its trial, and is running.");
  }

  private Progress queued(State state, boolean gpuOnline) {
    int place = (int) state.ahead + 1;
    String message =
        place == 1
            ? "The model is next in the queue."
            : "The model is number %d in the queue.".formatted(place);
    if (!gpuOnline && (state.needsGpu || !workers.anyOnline(false))) {
      message +=
          " No worker%s is connected, so it waits until an administrator starts one."
              .formatted(state.needsGpu ? " with a GPU" : "");
    }
    return new Progress(place, null, message);
  }

  /** For the team and the task's organizers. */
  public SubmissionView cancel(Caller caller, long id) {
    SubmissionView run = submissions.get(caller, id);
    if (run.waiting()
        && run.model() != null
        && run.model().execution() != null
        && !tasks.view(caller, run.task()).organizing()) {
      throw Refusal.forbidden(
          "This model runs again for a correction of the data, so only the organizers can cancel it.");
    }
    queue.cancel(id);
    return submissions.get(caller, id);
  }
}
