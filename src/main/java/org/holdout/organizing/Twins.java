package org.holdout.organizing;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.util.List;
import org.holdout.accounts.Caller;
import org.holdout.storage.Sql;
import org.holdout.tasks.Tasks;

/**
 * Finds identical predictions across teams. That is a hint and no proof: two constant runs match
 * too.
 */
@ApplicationScoped
@Transactional
public class Twins {
  /** {@code constant} if they give every item the same label. */
  public record Group(String track, List<String> teams, List<Long> submissions, boolean constant) {}

  @SuppressWarnings("ArrayRecordComponent") // As Hibernate reads an array. It is never compared.
  private record Row(String track, String[] teams, Long[] submissions, boolean constant) {}

  @Inject Tasks tasks;
  @Inject Sql sql;

  /** Only runs with the same confusion matrix can be alike, so only their labels are read. */
  public List<Group> of(Caller organizer, String task) {
    return sql
        .list(
            Row.class,
            """
            select track, teams, submissions, (select substring(labels from 3) = substring(labels for length(labels) - 2) from predictions where id = one)
            from (
              select tr.slug as track, array_agg(distinct t.name) as teams, array_agg(s.id order by s.id) as submissions, min(p.id) as one
              from (
                select unnest(array_agg(p.id)) as id
                from track tr join submission s on s.track_id = tr.id join predictions p on p.submission_id = s.id
                join evaluation e on e.submission_id = s.id and e.split_id = p.split_id
                where tr.task_id = ?1 group by tr.id, p.split_id, e.final_cells having min(s.team_id) < max(s.team_id)) scored_alike
              join predictions p using (id) join submission s on s.id = p.submission_id
              join team t on t.id = s.team_id join track tr on tr.id = s.track_id
              group by tr.slug, p.split_id, sha256(p.labels) having count(distinct t.id) > 1) alike
            order by cardinality(teams) desc, one\
            """,
            tasks.organizedBy(organizer, task).id())
        .stream()
        .map(
            row -> new Group(row.track, List.of(row.teams), List.of(row.submissions), row.constant))
        .toList();
  }
}
