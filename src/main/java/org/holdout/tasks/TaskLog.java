package org.holdout.tasks;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.holdout.accounts.Caller;
import org.holdout.storage.Sql;

/** What a task's organizers did, and why. Only they read it. */
@ApplicationScoped
@Transactional
public class TaskLog {
  /** One act. */
  public record Entry(Instant at, String organizer, String action, String reason) {}

  @Inject Tasks tasks;
  @Inject Sql sql;
  @Inject Clock clock;

  /** In the transaction of the act itself, so that neither is kept without the other. */
  @Transactional(Transactional.TxType.MANDATORY)
  public void record(Caller organizer, Task task, String action, String reason) {
    sql.update(
        "insert into log_entry (task_id, account_id, action, reason, created_at) values (?1, ?2, ?3, ?4, ?5)",
        task.id,
        organizer.id(),
        action,
        reason,
        clock.instant());
  }

  /** Newest first. */
  public List<Entry> of(Caller organizer, String slug) {
    return sql.list(
        Entry.class,
        "select e.created_at, a.name, e.action, e.reason from log_entry e join account a on a.id = e.account_id where e.task_id = ?1 order by e.id desc",
        tasks.organizedBy(organizer, slug).id);
  }
}
