package org.holdout.runs;

import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.FixedDelay;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import java.io.IOException;
import org.holdout.storage.Background;

/** The background work that keeps runs from getting stuck. */
@ApplicationScoped
public class Upkeep implements Background.Work {
  @Inject RunQueue queue;
  @Inject Workers workers;

  void start(@Observes Startup event) throws IOException {
    workers.adoptLocalToken();
    queue.extendLeases();
  }

  @Override
  public Task<?> job() {
    return Tasks.recurring("expire-leases", FixedDelay.ofSeconds(3))
        .execute((_, _) -> queue.expireLeases());
  }
}
