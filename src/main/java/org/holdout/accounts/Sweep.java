package org.holdout.accounts;

import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.FixedDelay;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import org.holdout.storage.Background;

/** Removes the counts and the keys whose time has passed. */
@ApplicationScoped
class Sweep implements Background.Work {
  @Inject Throttle throttle;
  @Inject MailedKeys keys;

  @Override
  public Task<?> job() {
    return Tasks.recurring("sweep-accounts", FixedDelay.ofHours(1))
        .execute((_, _) -> {
          throttle.sweep();
          keys.sweep();
        });
  }
}
