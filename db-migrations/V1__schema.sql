-- Accounts ---------------------------------------------------------------------------------------

create table account (
  id bigint generated always as identity primary key,
  name text not null,
  role text not null check (role in ('PARTICIPANT', 'ORGANIZER', 'ADMINISTRATOR')),
  -- Argon2id. Null until the owner of an account that was made for them follows their link.
  password_hash text,
  link_hash text unique,
  link_expires_at timestamptz,
  created_at timestamptz not null
);
create unique index account_name on account (lower(name));

create table api_token (
  id bigint generated always as identity primary key,
  account_id bigint not null references account,
  name text not null,
  hash text not null unique,
  created_at timestamptz not null,
  revoked_at timestamptz
);
create index on api_token (account_id);

-- Tasks ------------------------------------------------------------------------------------------

create table task (
  id bigint generated always as identity primary key,
  slug text not null unique,
  title text not null,
  summary text not null,
  description text not null,
  terms text not null,
  licence text not null,
  citation text not null,
  bibtex text not null,
  guidelines text not null,
  -- False where the data's licence forbids passing it on.
  downloads boolean not null,
  -- What the import found, for the organizers alone: it counts hidden labels.
  audit text[] not null,
  -- True where anyone can find the hidden labels upstream. Otherwise they are secret.
  labels_public_elsewhere boolean not null,
  listing text not null check (listing in ('DRAFT', 'UNLISTED', 'PUBLIC')),
  -- Whether organizers must approve each team.
  approval boolean not null,
  -- JSON: further pages, each with a title and Markdown.
  pages text not null,
  -- Splits whose hidden labels the organizers have since given out.
  released_splits text[] not null,
  created_at timestamptz not null
);

create table task_organizer (
  task_id bigint not null references task on delete cascade,
  account_id bigint not null references account,
  primary key (task_id, account_id)
);

create table announcement (
  id bigint generated always as identity primary key,
  task_id bigint not null references task on delete cascade,
  text text not null,
  created_at timestamptz not null
);
create index on announcement (task_id);

-- What organizers did, and why. Rows are only ever added.
create table log_entry (
  id bigint generated always as identity primary key,
  task_id bigint not null references task on delete cascade,
  account_id bigint not null references account,
  action text not null,
  reason text not null,
  created_at timestamptz not null
);
create index on log_entry (task_id);

-- Immutable, like its splits and their gold. A gold fix adds the next number of the same dataset.
create table dataset_version (
  id bigint generated always as identity primary key,
  task_id bigint not null references task on delete cascade,
  dataset text not null,
  number integer not null,
  -- Everywhere else a label is its position in this array, from 0.
  labels text[] not null,
  aliases jsonb not null,
  created_at timestamptz not null,
  unique (task_id, dataset, number)
);

create table split (
  id bigint generated always as identity primary key,
  -- The version that it came with. Later ones share it until a gold fix replaces it.
  dataset_version_id bigint not null references dataset_version on delete cascade,
  name text not null,
  items integer not null,
  -- The ids and texts, as CSV in the file store. That file holds no label, so workers may have it.
  texts_file text not null,
  labels_hidden boolean not null,
  -- True where only models get the texts.
  texts_secret boolean not null,
  has_parts boolean not null,
  -- The same with each item's language tags in place of its text, where the data has them.
  tags_file text,
  unique (dataset_version_id, name)
);

create table dataset_split (
  dataset_version_id bigint not null references dataset_version on delete cascade,
  split_id bigint not null references split on delete cascade,
  primary key (dataset_version_id, split_id)
);

-- The step from one dataset version to another. Tracks point to the one that is in force.
create table gold_fix (
  id bigint generated always as identity primary key,
  task_id bigint not null references task on delete cascade,
  before_id bigint not null references dataset_version on delete cascade,
  after_id bigint not null references dataset_version on delete cascade,
  split text not null,
  -- JSON. It quotes hidden labels.
  changes text not null,
  state text not null check (state in ('PROPOSED', 'APPLIED', 'UNDONE'))
);

-- Statistics for the dataset's page. Only a split with public labels has them.
create table split_profile (
  split_id bigint primary key references split on delete cascade,
  json text not null
);

-- Apart from split, so that nothing loads it by accident.
create table gold (
  split_id bigint primary key references split on delete cascade,
  -- Two bytes an item, big-endian, in the order of the texts file.
  labels bytea not null,
  -- A bit an item, little-endian, set in the public part. Null if the split has no parts.
  public_part bytea,
  -- Ids that a prediction file may hold, and that are not scored.
  ignored_ids text[] not null
);

create table track (
  id bigint generated always as identity primary key,
  task_id bigint not null references task on delete cascade,
  slug text not null,
  title text not null,
  metric text not null,
  -- The classes that it scores. Tracks over different classes of the same items share a version.
  labels text[] not null,
  -- Those of them that chosen_f1 averages.
  chosen_labels text[] not null,
  models_only boolean not null,
  needs_gpu boolean not null,
  dataset_version_id bigint not null references dataset_version on delete cascade,
  unique (task_id, slug)
);

create table phase (
  id bigint generated always as identity primary key,
  task_id bigint not null references task on delete cascade,
  slug text not null,
  title text not null,
  split text not null,
  opens_at timestamptz,
  closes_at timestamptz,
  -- Where those times are shown in, and where a day of the quota begins: AoE, a region or an offset.
  zone text not null,
  results text not null check (results in ('FULL', 'PUBLIC_PART', 'BLIND')),
  counts text not null check (counts in ('BEST', 'LAST', 'CHOSEN')),
  -- For each team and track. Null is unlimited.
  runs integer,
  runs_per_day integer,
  published_at timestamptz,
  unique (task_id, slug),
  check (results <> 'BLIND' or counts <> 'BEST')
);

create table baseline (
  id bigint generated always as identity primary key,
  track_id bigint not null references track on delete cascade,
  system text not null,
  split text not null,
  -- How many items the source scored, where copies of the split differ.
  items integer,
  source text not null,
  url text,
  note text not null,
  -- Why its figures are never ranked.
  not_comparable text
);
create index on baseline (track_id);

create table baseline_figure (
  baseline_id bigint not null references baseline on delete cascade,
  position integer not null,
  -- The class, for a per-class figure.
  label text,
  metric text not null,
  -- A fraction whose scale is the precision that the source printed.
  value numeric not null,
  primary key (baseline_id, position)
);

create table team (
  id bigint generated always as identity primary key,
  task_id bigint not null references task on delete cascade,
  name text not null,
  affiliation text not null,
  state text not null check (state in ('PENDING', 'APPROVED', 'DISQUALIFIED', 'MERGED')),
  -- Whether it ever was approved, which is what an undone remedy returns it to.
  admitted boolean not null,
  -- Why it was disqualified.
  reason text,
  merged_into bigint references team on delete cascade,
  -- The key in its invitation link. Its members can read it again, so it is not hashed.
  invitation text not null unique,
  created_at timestamptz not null,
  unique (id, task_id)
);
create unique index team_name on team (task_id, lower(name));

create table team_member (
  id bigint generated always as identity primary key,
  team_id bigint not null,
  task_id bigint not null,
  account_id bigint not null references account,
  -- Joining a task that has terms is accepting them.
  joined_at timestamptz not null,
  -- The team that it returns to if a merge is undone.
  merged_from bigint references team on delete cascade,
  foreign key (team_id, task_id) references team (id, task_id) on delete cascade,
  unique (account_id, task_id)
);
create index on team_member (team_id);

-- What organizers granted one team in one phase: a later deadline, or more runs in a track.
create table allowance (
  id bigint generated always as identity primary key,
  team_id bigint not null references team on delete cascade,
  phase_id bigint not null references phase on delete cascade,
  closes_at timestamptz,
  track_id bigint references track on delete cascade,
  runs integer not null default 0
);
create index on allowance (team_id);

-- A phase's ranking as it was published. A correction adds the next number.
create table edition (
  phase_id bigint not null references phase on delete cascade,
  track_id bigint not null references track on delete cascade,
  number integer not null,
  -- JSON: the leaderboard, with its label and time.
  board text not null,
  primary key (phase_id, track_id, number)
);

-- Submissions ------------------------------------------------------------------------------------

-- What was sent never changes; only what became of it does. Nothing cascades into this table.
create table submission (
  id bigint generated always as identity primary key,
  team_id bigint not null references team,
  account_id bigint not null references account,
  track_id bigint not null references track,
  phase_id bigint not null references phase,
  kind text not null check (kind in ('FILE', 'MODEL')),
  file text not null,
  file_name text not null,
  file_bytes bigint not null,
  received_at timestamptz not null,
  -- JSON: the labels that a model's author gave for its own class names.
  class_map text not null,
  status text not null check (status in ('QUEUED', 'RUNNING', 'SCORED', 'FAILED', 'CANCELLED')),
  uses_quota boolean not null,
  -- JSON: the run's name, method and links, which its team may reword.
  note text not null,
  -- A hash that is the same when a request is sent twice.
  request_key text,
  chosen boolean not null,
  withdrawn boolean not null,
  -- True while it is an organizer who has withdrawn it.
  overruled boolean not null,
  -- Entered by an organizer, who says whether it is ranked.
  late boolean not null,
  ranked boolean not null,
  -- The team that sent it, if that has been merged into team_id.
  merged_from bigint references team,
  -- JSON, for a model: the trial that it passed, and then why it failed or how it ran.
  trial text,
  failure text,
  execution text
);
create index on submission (track_id, phase_id, team_id, received_at);
create index on submission (team_id, received_at);
create index on submission (request_key) where request_key is not null;

create table predictions (
  id bigint generated always as identity primary key,
  submission_id bigint not null references submission,
  -- The items that the labels are in the order of.
  split_id bigint not null references split,
  -- Packed like gold.labels; -1 for an item that the track does not score and the file left out.
  labels bytea not null,
  -- If the run gave them: for each item, a big-endian double for each of the labels.
  probabilities bytea,
  -- JSON, kept as text because jsonb would reorder its labels.
  receipt text not null,
  unique (submission_id, split_id)
);

-- Ids come in blocks, so that a gold fix can insert thousands of rows in batches.
create sequence evaluation_id increment by 50;
create table evaluation (
  id bigint primary key,
  submission_id bigint not null references submission,
  predictions_id bigint not null references predictions,
  -- The gold that it was scored against, and so the dataset version.
  split_id bigint not null references split,
  -- Confusion matrices as (gold, prediction, count) triples, each with the track's metric.
  -- Final is the private part where the split has parts, and otherwise the whole split.
  final_cells integer[] not null,
  final_score double precision not null,
  public_cells integer[],
  public_score double precision,
  -- Null unless the run gave class probabilities.
  final_roc_auc double precision,
  final_log_loss double precision,
  public_roc_auc double precision,
  public_log_loss double precision,
  created_at timestamptz not null,
  unique (submission_id, split_id)
);

-- Model runs -------------------------------------------------------------------------------------

create table worker (
  id bigint generated always as identity primary key,
  name text not null,
  token_hash text not null unique,
  created_at timestamptz not null,
  revoked_at timestamptz,
  -- Apart, since machines of both kinds may share a token.
  cpu_contact_at timestamptz,
  cuda_contact_at timestamptz
);
create unique index worker_name on worker (lower(name)) where revoked_at is null;

create table run (
  id bigint generated always as identity primary key,
  submission_id bigint not null references submission,
  split_id bigint not null references split,
  team_id bigint not null references team,
  needs_gpu boolean not null,
  -- Runs start in order of turn, and a team has one run in each.
  turn bigint not null,
  -- Counts the claims. A worker's calls name the attempt, which fences off a lapsed lease.
  attempt integer not null default 0,
  worker_id bigint references worker,
  -- Null while the run waits, and after it has ended.
  leased_until timestamptz,
  percent integer not null default 0,
  ended_at timestamptz
);
create index run_open on run (turn, id) where ended_at is null;
create index run_started on run (needs_gpu, turn) where attempt > 0;
create index on run (team_id, turn);
create index on run (submission_id);

-- Background work: the table that db-scheduler expects --------------------------------------------

create table scheduled_tasks (
  task_name text not null,
  task_instance text not null,
  task_data bytea,
  execution_time timestamptz not null,
  picked boolean not null,
  picked_by text,
  last_success timestamptz,
  last_failure timestamptz,
  consecutive_failures integer,
  last_heartbeat timestamptz,
  version bigint not null,
  priority smallint,
  primary key (task_name, task_instance)
);
create index on scheduled_tasks (execution_time);
