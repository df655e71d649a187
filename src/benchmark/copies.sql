-- Copies each run of a task until it is there so many times, with all that an upload leaves.
create temporary table copy as
select s.id as original, nextval(pg_get_serial_sequence('submission', 'id')) as submission,
  nextval(pg_get_serial_sequence('predictions', 'id')) as predictions
from submission s join team on team.id = s.team_id join task on task.id = team.task_id, generate_series(2, :runs)
where task.slug = :task;

insert into submission overriding system value
select (jsonb_populate_record(s, jsonb_build_object('id', c.submission, 'received_at', clock_timestamp(), 'request_key', null))).*
from copy c join submission s on s.id = c.original;

insert into predictions overriding system value
select c.predictions, c.submission, split_id, labels, probabilities, receipt
from copy c join predictions on submission_id = c.original;

insert into evaluation (id, submission_id, predictions_id, split_id, final_cells, final_score, created_at)
select -c.submission, c.submission, c.predictions, split_id, final_cells, final_score, now()
from copy c join evaluation on submission_id = c.original;

insert into run_intervals
select c.submission, split_id, basis, json from copy c join run_intervals on submission_id = c.original;

analyze;
