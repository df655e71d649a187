package org.holdout.runs;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.io.IOException;
import java.util.List;
import org.holdout.accounts.Caller;
import org.holdout.accounts.Tokens;
import org.holdout.protocol.Variables;
import org.holdout.storage.Meters;
import org.holdout.storage.Sql;

/** The figures that an operator watches, and that workers are scaled by. */
@ApplicationScoped
@Transactional
public class Monitoring {
  private record Depth(
      long waiting, long running, double longestWait, long workers, long failingJobs) {}

  @Inject Variables variables;
  @Inject Tokens tokens;
  @Inject Meters meters;
  @Inject Sql sql;

  /** For the metrics token, which opens nothing else, or an administrator's. */
  public String metrics(String token) throws IOException {
    String own = variables.token("METRICS_TOKEN");
    if (own.isEmpty() || !Tokens.hash(own).equals(Tokens.hash(token))) {
      (token.isEmpty() ? Caller.VISITOR : tokens.owner(token)).requireAdministrator();
    }
    Depth now =
        sql.list(
                Depth.class,
                """
                select count(*) filter (where leased_until is null), count(leased_until),
                  cast(coalesce(extract(epoch from now() - min(s.received_at) filter (where leased_until is null)), 0) as float8),
                  (select count(*) from worker where revoked_at is null and greatest(cpu_contact_at, cuda_contact_at) > now() - %s),
                  (select count(*) from scheduled_tasks where consecutive_failures > 0)
                from run join submission s on s.id = run.submission_id where ended_at is null\
                """
                    .formatted(Workers.SILENCE))
            .getFirst();
    return meters.text(
        List.of(
            new Meters.Gauge(
                "holdout_runs_open",
                "Model runs that are waiting or running",
                (double) (now.waiting + now.running)),
            new Meters.Gauge(
                "holdout_runs_waiting", "Those that no worker holds", (double) now.waiting),
            new Meters.Gauge(
                "holdout_longest_wait_seconds",
                "Since the oldest of those was received",
                now.longestWait),
            new Meters.Gauge(
                "holdout_worker_tokens_online",
                "Tokens that a worker has used within 30 seconds",
                (double) now.workers),
            new Meters.Gauge(
                "holdout_jobs_failing",
                "Background jobs, such as mails, whose last try failed",
                (double) now.failingJobs)));
  }
}
