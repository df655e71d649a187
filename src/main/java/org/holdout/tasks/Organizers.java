package org.holdout.tasks;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.util.List;
import org.holdout.accounts.AccountLeaving;
import org.holdout.accounts.Accounts;
import org.holdout.accounts.Caller;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.Remedy;
import org.holdout.storage.Sql;
import org.jspecify.annotations.Nullable;

/**
 * Who else organizes a task. Each sees its hidden labels and scores, and can do all that the first
 * can.
 */
@ApplicationScoped
@Transactional
public class Organizers {
  @Inject Tasks tasks;
  @Inject Accounts accounts;
  @Inject TaskLog log;
  @Inject Sql sql;

  public void add(Caller organizer, String slug, @Nullable String name) {
    Task task = tasks.heldStill(organizer, slug);
    if (task.organizers.add(account(name))) {
      log.record(organizer, task, "Made %s an organizer.".formatted(name), "");
    }
  }

  public void remove(Caller organizer, String slug, @Nullable String name) {
    Task task = tasks.heldStill(organizer, slug);
    if (task.organizers.remove(account(name))) {
      log.record(organizer, task, "Removed the organizer %s.".formatted(name), "");
    }
    if (task.organizers.isEmpty()) {
      throw Refusal.conflict("A task needs an organizer. Add another first.");
    }
  }

  void forget(@Observes AccountLeaving leaving) {
    List<String> alone =
        sql.list(
            String.class,
            "select slug from task join task_organizer o on o.task_id = task.id group by task.id having bool_and(o.account_id = ?1)",
            leaving.account());
    if (!alone.isEmpty()) {
      throw Refusal.conflict(
          "This account is the only organizer of %s. Add another there first."
              .formatted(String.join(", ", alone)));
    }
    sql.update("delete from task_organizer where account_id = ?1", leaving.account());
  }

  private long account(@Nullable String name) {
    String wanted = Remedy.need("The account's name", name);
    return accounts
        .idOf(wanted)
        .orElseThrow(() -> Refusal.notFound("There is no account '%s'.".formatted(wanted)));
  }
}
