-- A task's reference models belong to a team without members.
alter table team
  drop constraint team_state_check,
  add check (state in ('PENDING', 'APPROVED', 'DISQUALIFIED', 'MERGED', 'REFERENCE'));

-- Their runs are the only submissions that are ever deleted, with their task or phase.
alter table predictions drop constraint predictions_submission_id_fkey,
  add foreign key (submission_id) references submission on delete cascade;
alter table evaluation drop constraint evaluation_submission_id_fkey,
  add foreign key (submission_id) references submission on delete cascade;
alter table run drop constraint run_submission_id_fkey,
  add foreign key (submission_id) references submission on delete cascade;

-- Statistics -------------------------------------------------------------------------------------
-- Both tables are derived in the background. A row whose basis is not the current one is outdated.

create table run_intervals (
  submission_id bigint not null,
  split_id bigint not null,
  basis text not null,
  json text not null,
  primary key (submission_id, split_id),
  foreign key (submission_id, split_id) references evaluation (submission_id, split_id) on delete cascade
);

create table rank_ranges (
  track_id bigint not null references track on delete cascade,
  phase_id bigint not null references phase on delete cascade,
  basis text not null,
  json text not null,
  primary key (track_id, phase_id)
);

-- Revisions --------------------------------------------------------------------------------------

-- Apart from task, whose row would otherwise be rewritten by every upload.
create table task_revision (
  task_id bigint primary key references task on delete cascade,
  -- The id of the last transaction that changed what a board or the home page shows.
  revision bigint not null,
  -- The revision that the statistics are complete for.
  analysed bigint
);
insert into task_revision select id, 0 from task;

-- The argument names the row's column that leads to its task.
create function revise() returns trigger language plpgsql as $$
declare
  key bigint := to_jsonb(coalesce(new, old)) ->> tg_argv[0];
  seen text := tg_argv[0] || key;
begin
  -- Bulk changes come in runs of one key.
  if current_setting('holdout.revised', true) is distinct from seen then
    perform set_config('holdout.revised', seen, true);
    insert into task_revision
    select id, pg_current_xact_id()::text::bigint from task
    where id = case tg_argv[0]
      when 'track_id' then (select task_id from track where id = key)
      when 'phase_id' then (select task_id from phase where id = key)
      when 'split_id' then (
        select v.task_id from split s join dataset_version v on v.id = s.dataset_version_id where s.id = key)
      else key end
    on conflict (task_id) do update set revision = excluded.revision
    where task_revision.revision <> excluded.revision;
  end if;
  return null;
end $$;

-- Triggers, so that no way of writing can forget. They wait for the commit, so the revision's row
-- is the last lock that a transaction takes, and is held only briefly.
do $$
declare
  source record;
begin
  for source in values
    ('task', 'id'), ('task_organizer', 'task_id'), ('track', 'task_id'), ('phase', 'task_id'),
    ('team', 'task_id'), ('team_member', 'task_id'), ('allowance', 'phase_id'), ('edition', 'phase_id'),
    ('baseline', 'track_id'), ('submission', 'track_id'), ('rank_ranges', 'track_id'),
    ('run_intervals', 'split_id')
  loop
    execute format(
      'create constraint trigger revise after insert or update or delete on %I
       deferrable initially deferred for each row execute function revise(%L)',
      source.column1, source.column2);
  end loop;
end $$;
