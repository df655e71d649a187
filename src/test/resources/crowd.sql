-- Gives the task 1,000 more teams with 50 runs each, all copies of its best run.
create temporary table best as
select s.* from submission s join evaluation e on e.submission_id = s.id join team on team.id = s.team_id
join task on task.id = team.task_id where task.slug = :task order by e.final_score desc limit 1;

with teams as (
  insert into team (task_id, name, affiliation, state, admitted, invitation, created_at)
  select task.id, 'Team ' || n, '', 'APPROVED', true, gen_random_uuid(), now()
  from task, generate_series(1, 1000) n where slug = :task returning id
), runs as (
  insert into submission (team_id, account_id, track_id, phase_id, kind, file, file_name, file_bytes, received_at,
    class_map, status, uses_quota, note, chosen, withdrawn, overruled, late, ranked)
  select teams.id, account_id, track_id, phase_id, kind, file, file_name, file_bytes, clock_timestamp(),
    class_map, status, uses_quota, note, chosen, withdrawn, overruled, late, ranked
  from best, teams, generate_series(1, 50) returning id
), copied as (
  insert into predictions (submission_id, split_id, labels, receipt)
  select runs.id, split_id, labels, receipt from runs, best join predictions p on p.submission_id = best.id
), evaluations as (
  insert into evaluation (id, submission_id, predictions_id, split_id, final_cells, final_score, created_at)
  select -runs.id, runs.id, predictions_id, split_id, final_cells, final_score, now()
  from runs, best join evaluation e on e.submission_id = best.id returning submission_id
)
insert into run_intervals select evaluations.submission_id, split_id, basis, json
from evaluations, best join run_intervals i on i.submission_id = best.id;

analyze;
