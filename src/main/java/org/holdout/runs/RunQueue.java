package org.holdout.runs;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.holdout.formats.Texts;
import org.holdout.protocol.Limits;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.RunLease;
import org.holdout.protocol.RunResult;
import org.holdout.protocol.RunResult.Blame;
import org.holdout.protocol.RunResult.Failure;
import org.holdout.runs.Workers.Worker;
import org.holdout.storage.Meters;
import org.holdout.storage.Sql;
import org.holdout.submissions.ModelReceived;
import org.holdout.submissions.ModelSubmissions;
import org.holdout.submissions.RunsOutdated;

/**
 * The queue of model runs, in PostgreSQL and on its clock. A run is leased to one worker at a time.
 * A lease that lapses puts the run back, and the attempt's number fences off its late result.
 */
@ApplicationScoped
@Transactional
public class RunQueue {
  /** One claim of one run, as a worker names it. */
  public record Attempt(Worker worker, long run, int number) {}

  private record Run(long id, long submission, int attempt) {}

  static final String WAITING = "ended_at is null and leased_until is null";

  private static final int LEASE_SECONDS = 30;
  private static final int ATTEMPTS = 5;
  private static final String LEASE_END =
      "clock_timestamp() + interval '" + LEASE_SECONDS + " seconds'";
  private static final String RETURNING = " returning id, submission_id, attempt";
  private static final String CLAIMABLE =
      "select id from run where "
          + WAITING
          + " and (?1 or not needs_gpu) order by turn, id limit 1";

  @Inject Sql sql;
  @Inject ModelSubmissions submissions;
  @Inject Limits limits;
  @Inject Meters meters;

  /**
   * A team's run joins the turn that is under way, or else the one after its last. Runs that need a
   * GPU count their own turns, since CPU workers pass them by.
   */
  void enqueue(@Observes ModelReceived model) {
    sql.update(
        """
        insert into run (submission_id, split_id, team_id, needs_gpu, turn)
        values (?1, ?2, ?3, ?4, greatest(
          0,
          (select max(turn) from run where needs_gpu = ?4 and attempt > 0),
          (select max(turn) + 1 from run
            where needs_gpu = ?4 and team_id = ?3 and (attempt > 0 or ended_at is null))))\
        """,
        model.submission(),
        model.split(),
        model.team(),
        model.needsGpu());
  }

  /** Their workers find out at their next renewal. */
  void end(@Observes RunsOutdated outdated) {
    sql.update(
        "update run set ended_at = now(), leased_until = null where split_id = ?1 and ended_at is null",
        outdated.split());
  }

  boolean hasRunFor(boolean gpu) {
    return sql.any(CLAIMABLE, gpu);
  }

  Optional<RunLease> claim(Worker worker, boolean gpu) {
    return sql
        .list(
            Run.class,
            "update run set attempt = attempt + 1, worker_id = ?2, percent = 0, leased_until = "
                + LEASE_END
                + " where id = ("
                + CLAIMABLE
                + " for update skip locked)"
                + RETURNING,
            gpu,
            worker.id())
        .stream()
        .findFirst()
        .map(run ->
            new RunLease(
                run.id,
                run.attempt,
                submissions.start(run.submission),
                LEASE_SECONDS,
                submissions.trialSeconds(run.submission, limits.runSeconds()),
                RunLease.Allowance.of(limits)));
  }

  public IOConsumer<OutputStream> model(Attempt attempt) {
    return submissions.model(renewed(attempt, 0).submission);
  }

  public Texts trialTexts(Attempt attempt) {
    return submissions.trialTexts(renewed(attempt, 0).submission);
  }

  public void passTrial(Attempt attempt, RunResult result) {
    Run run = renewed(attempt, 0);
    if (!submissions.passesTrial(run.submission, result)) {
      meters.runFailed(true);
      release(run, true);
    }
  }

  public Path texts(Attempt attempt) {
    return submissions.texts(renewed(attempt, 0).submission);
  }

  void renew(Attempt attempt, int percent) {
    renewed(attempt, Math.clamp(percent, 0, 100));
  }

  public void finish(Attempt attempt, RunResult result) {
    Run run = renewed(attempt, 0);
    Failure failure = result.failure();
    if (failure != null && failure.blame() != Blame.MODEL) {
      retry(run, failure.message());
      return;
    }
    if (failure != null) {
      meters.runFailed(true);
      submissions.failed(run.submission, failure);
    } else {
      submissions.predicted(run.submission, result);
    }
    release(run, true);
  }

  /** Its worker finds out at its next renewal. */
  void cancel(long submission) {
    Run run =
        sql
            .list(
                Run.class,
                "update run set ended_at = now(), leased_until = null where submission_id = ?1 and ended_at is null"
                    + RETURNING,
                submission)
            .stream()
            .findFirst()
            .orElseThrow(() ->
                Refusal.conflict(
                    "Submission %d is neither waiting nor running, so it cannot be cancelled."
                        .formatted(submission)));
    submissions.cancelled(run.submission);
  }

  /** Takes back the runs whose workers have gone silent, or have lost their token. */
  public void expireLeases() {
    sql.list(
            Run.class,
            """
            select id, submission_id, attempt from run
            where ended_at is null and leased_until is not null
              and (leased_until < clock_timestamp() or worker_id in (select id from worker where revoked_at is not null))
            for update skip locked\
            """)
        .forEach(run -> retry(run, "It stopped answering."));
  }

  /** While the server was down nobody could renew, and a worker may be well into a long run. */
  void extendLeases() {
    sql.update(
        "update run set leased_until = "
            + LEASE_END
            + " where ended_at is null and leased_until is not null");
  }

  private void retry(Run run, String cause) {
    meters.runFailed(false);
    boolean last = run.attempt >= ATTEMPTS;
    release(run, last);
    if (last) {
      submissions.failed(
          run.submission,
          new Failure(
              Blame.WORKER, "This was the last of %d attempts: %s".formatted(ATTEMPTS, cause)));
    } else {
      submissions.queuedAgain(run.submission);
    }
  }

  private void release(Run run, boolean ended) {
    sql.update(
        "update run set leased_until = null, ended_at = case when ?2 then now() end where id = ?1",
        run.id,
        ended);
  }

  /** Any call by the holder extends its lease, and locks the run until the transaction ends. */
  private Run renewed(Attempt attempt, int percent) {
    return sql
        .list(
            Run.class,
            "update run set percent = greatest(percent, ?4), leased_until = "
                + LEASE_END
                + " where id = ?1 and attempt = ?2 and worker_id = ?3 and leased_until is not null"
                + RETURNING,
            attempt.run,
            attempt.number,
            attempt.worker.id(),
            percent)
        .stream()
        .findFirst()
        .orElseThrow(() ->
            Refusal.conflict(
                "This worker holds no such lease. The run was cancelled, or given to another."));
  }
}
