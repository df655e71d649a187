alter table account
  -- Not unique: refusing an address would tell a stranger that its owner has an account.
  add column email text,
  add column email_confirmed boolean not null default false,
  -- A hash of the issuer and the subject by which an OpenID provider knows the owner.
  add column provider_identity text unique,
  -- A hash of the network that the owner last signed in from.
  add column usual_sender text,
  -- Submissions refer to the row, so it stays, with nothing personal in it.
  add column deleted_at timestamptz;
create index on account (lower(email));

-- One row.
create table registration (
  open boolean not null
);
insert into registration values (true);

create table mailed_key (
  hash text primary key,
  account_id bigint not null references account,
  purpose text not null check (purpose in ('CONFIRMATION', 'RESET')),
  expires_at timestamptz not null
);
create index on mailed_key (account_id);

create table throttle (
  -- A hash of the rule and of whom it counts.
  key text primary key,
  tries integer not null,
  ends_at timestamptz not null
);
