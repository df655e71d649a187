package org.holdout.storage;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.RecurringTask;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.Priority;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.ObserverMethod;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.concurrent.Executors;
import javax.sql.DataSource;

/** Runs the work that no request waits for. Its queue is a table, so a restart loses nothing. */
@ApplicationScoped
public class Background {
  /** A bean with a job to be run, again and again or whenever it is enqueued. */
  public interface Work {
    Task<?> job();
  }

  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration HEARTBEAT = Duration.ofSeconds(3);

  @Resource(lookup = Resources.DATA_SOURCE)
  DataSource database;

  @Resource ManagedThreadFactory threads;
  @Inject @Any Instance<Work> work;
  private Scheduler scheduler;

  @PostConstruct
  void build() {
    var enqueued = new ArrayList<Task<?>>();
    var recurring = new ArrayList<RecurringTask<?>>();
    for (Work each : work) {
      Task<?> job = each.job();
      if (job instanceof RecurringTask<?> repeated) {
        recurring.add(repeated);
      } else {
        enqueued.add(job);
      }
    }
    scheduler =
        Scheduler.create(database, enqueued)
            .startTasks(recurring)
            // Only a managed thread can begin a transaction. There is one for each job that has
            // begun, so a silent mail server holds up no other job.
            .executorService(Executors.newCachedThreadPool(threads))
            // With an executor of our own this limits no threads. A poll begins thrice as many
            // jobs.
            .threads(3)
            // Recurring jobs go first, so a backlog of mail does not hold up lapsed leases.
            .enablePriority()
            .pollingInterval(POLL)
            // A job that a killed server had picked is run again after six missed heartbeats.
            .heartbeatInterval(HEARTBEAT)
            .shutdownMaxWait(HEARTBEAT)
            .build();
  }

  /** The job runs if, and only after, the caller's transaction commits. */
  @Transactional(Transactional.TxType.MANDATORY)
  public void enqueue(TaskInstance<?> job) {
    scheduler.scheduleIfNotExists(job, Instant.now());
  }

  /** After the other observers, which prepare what their jobs will find. */
  void start(@Observes @Priority(ObserverMethod.DEFAULT_PRIORITY + 1) Startup event) {
    scheduler.start();
  }

  void stop(@Observes Shutdown event) {
    scheduler.stop();
  }
}
