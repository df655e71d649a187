-- One row. The file store holds this id too, so that neither is ever used with another site's.
create table site (
  id uuid not null,
  has_store boolean not null
);
insert into site values (gen_random_uuid(), false);

-- Every file that a row names. Backups hold these, and all others are swept away.
create view stored_file (name) as
select file from submission
union all select texts_file from split
union all select tags_file from split where tags_file is not null;
create index on submission (file);
