package org.holdout.tasks;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.holdout.accounts.Caller;
import org.holdout.accounts.Notice;
import org.holdout.protocol.Typed;
import org.holdout.storage.Sql;
import org.jspecify.annotations.Nullable;

/** News on a task's page, which its participants also get by mail where that is set up. */
@ApplicationScoped
@Transactional
public class Announcements {
  /** {@code text} is Markdown. */
  public record Announcement(Instant at, String text) {}

  @Inject Tasks tasks;
  @Inject Teams teams;
  @Inject Sql sql;
  @Inject Event<Notice> notices;
  @Inject Clock clock;

  /** Newest first. */
  public List<Announcement> of(Caller caller, String slug) {
    return sql.list(
        Announcement.class,
        "select created_at, text from announcement where task_id = ?1 order by id desc",
        tasks.get(caller, slug).id);
  }

  public void post(Caller organizer, String slug, @Nullable String text) {
    post(
        tasks.organizedBy(organizer, slug),
        Typed.required("The announcement", Typed.text("An announcement", text, 10_000)));
  }

  public void post(Task task, String text) {
    sql.update(
        "insert into announcement (task_id, text, created_at) values (?1, ?2, ?3)",
        task.id,
        text,
        clock.instant());
    List<Long> everyone =
        sql.list(Long.class, "select account_id from team_member where task_id = ?1", task.id);
    notices.fire(new Notice(everyone, "News of " + task.title, text, "/tasks/" + task.slug));
  }

  /** For what concerns one team, and shows on its own pages. */
  void tell(Task task, Team team, String text) {
    notices.fire(
        new Notice(
            teams.members(team),
            "Your team in " + task.title,
            text,
            "/tasks/%s/team".formatted(task.slug)));
  }
}
