package org.holdout.leaderboards;

import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.FixedDelay;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.holdout.storage.Background;
import org.holdout.storage.Sql;
import org.holdout.tasks.Contest;

/**
 * Brings the statistics of changed tasks up to date. It looks for them itself, so an upload has
 * nothing to enqueue, and a rush of them shares one computation.
 */
@ApplicationScoped
public class Statistician implements Background.Work {
  /** It then rests as long, so a backlog of intervals takes half a core. */
  private static final Duration SPELL = Duration.ofSeconds(1);

  record Changed(long task, long revision) {}

  @Inject Steps steps;

  @Override
  public Task<?> job() {
    return Tasks.recurring("statistics", FixedDelay.of(SPELL)).execute((_, _) -> work());
  }

  private void work() {
    long end = System.nanoTime() + SPELL.toNanos();
    BooleanSupplier hasTime = () -> System.nanoTime() - end < 0;
    for (Changed changed : steps.changed()) {
      if (hasTime.getAsBoolean() && steps.advance(changed.task, hasTime)) {
        steps.markDone(changed);
      }
    }
  }

  /** A transaction each. */
  @ApplicationScoped
  @Transactional
  static class Steps {
    @PersistenceContext EntityManager entities;
    @Inject BoardStatistics statistics;
    @Inject Sql sql;

    /** In a random order, so that no task's backlog or failure keeps the others waiting. */
    List<Changed> changed() {
      return sql.list(
          Changed.class,
          "select task_id, revision from task_revision where analysed is distinct from revision order by random()");
    }

    boolean advance(long id, BooleanSupplier hasTime) {
      var task = entities.find(org.holdout.tasks.Task.class, id);
      boolean done = true;
      for (Contest contest : task == null ? List.<Contest>of() : task.contests()) {
        done &= statistics.advance(contest, hasTime);
      }
      return done;
    }

    void markDone(Changed changed) {
      sql.update(
          "update task_revision set analysed = ?2 where task_id = ?1",
          changed.task,
          changed.revision);
    }
  }
}
