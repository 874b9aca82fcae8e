-- The control schema in SQLite. The migrations in db/control say what the columns mean, and each
-- later one has its twin here. Times are text, as in 2027-01-31 23:59:59.000, which sorts by time.
-- With AUTOINCREMENT no id is used twice.

CREATE TABLE installation (
  id              INTEGER PRIMARY KEY,
  name            TEXT NOT NULL,
  source_database TEXT,
  home            TEXT,
  moved_to        TEXT,
  moved           INTEGER NOT NULL DEFAULT FALSE
) STRICT;
INSERT INTO installation (id, name) VALUES (1, LOWER(HEX(RANDOMBLOB(4))));

-- Ticks are made in memory. `tick` is only what a move from another store has left.
CREATE TABLE clock (
  id      INTEGER PRIMARY KEY,
  tick    INTEGER NOT NULL,
  barrier INTEGER NOT NULL,
  server  TEXT NOT NULL,
  era     INTEGER NOT NULL
) STRICT;
INSERT INTO clock VALUES (1, 0, 0, '', 0);

CREATE TABLE capture (
  id             INTEGER PRIMARY KEY,
  owner          TEXT,
  era            INTEGER NOT NULL,
  binlog_file    TEXT,
  binlog_offset  INTEGER NOT NULL,
  binlog_created INTEGER NOT NULL,
  published_tick INTEGER NOT NULL,
  behind_millis  INTEGER NOT NULL,
  moved_at       TEXT NOT NULL,
  server         TEXT NOT NULL DEFAULT '',
  server_started INTEGER NOT NULL DEFAULT 0,
  gtids          TEXT
) STRICT;
INSERT INTO capture VALUES (1, NULL, 0, NULL, 0, 0, 0, 0, DATETIME('now', 'subsec'), '', 0, NULL);

CREATE TABLE instance (
  id      TEXT PRIMARY KEY,
  kafka   TEXT NOT NULL,
  seen_at TEXT NOT NULL,
  report  TEXT NOT NULL
) STRICT;

CREATE TABLE search_index (
  name             TEXT PRIMARY KEY,
  paused           INTEGER NOT NULL DEFAULT FALSE,
  removed          INTEGER NOT NULL DEFAULT FALSE,
  to_rebuild       TEXT,
  file_meaning     TEXT,
  topic_ids        TEXT,
  unsigned_offsets INTEGER NOT NULL DEFAULT FALSE,
  awaited_tick     INTEGER NOT NULL DEFAULT 0,
  topic_name       TEXT
) STRICT;

CREATE TABLE generation (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  index_name    TEXT NOT NULL,
  physical_name TEXT NOT NULL UNIQUE,
  physical_uuid TEXT NOT NULL,
  definition    TEXT NOT NULL,
  fingerprint   TEXT NOT NULL,
  schema_epoch  INTEGER NOT NULL DEFAULT 0,
  state         TEXT NOT NULL,
  reason        TEXT,
  dead_letters_overflowed INTEGER NOT NULL DEFAULT FALSE,
  created_at    TEXT NOT NULL,
  state_since   TEXT NOT NULL,
  history_uuid  TEXT NOT NULL DEFAULT '',
  inherited     TEXT,
  mappings      TEXT,
  outdated      TEXT,
  rebuild_tried INTEGER NOT NULL DEFAULT FALSE,
  followed      INTEGER NOT NULL DEFAULT FALSE
) STRICT;

CREATE TABLE debt (
  generation     INTEGER PRIMARY KEY,
  owed           INTEGER NOT NULL,
  paid           INTEGER NOT NULL,
  reason         TEXT NOT NULL,
  since          TEXT NOT NULL,
  skipped        INTEGER NOT NULL DEFAULT 0,
  skipped_reason TEXT
) STRICT;

CREATE TABLE job (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  index_name  TEXT NOT NULL,
  generation  INTEGER NOT NULL,
  kind        TEXT NOT NULL,
  slot        TEXT UNIQUE,
  state       TEXT NOT NULL,
  cancelling  INTEGER NOT NULL DEFAULT FALSE,
  owner       TEXT,
  step        TEXT NOT NULL DEFAULT '',
  memo        TEXT NOT NULL,
  rate        INTEGER NOT NULL DEFAULT 0,
  next_at     TEXT,
  done        INTEGER NOT NULL DEFAULT 0,
  total       INTEGER NOT NULL DEFAULT 0,
  result      TEXT NOT NULL,
  error       TEXT,
  started_at  TEXT NOT NULL,
  finished_at TEXT
) STRICT;
CREATE INDEX job_by_state ON job (state);
CREATE INDEX job_by_index ON job (index_name, kind);

CREATE TABLE task (
  id               INTEGER PRIMARY KEY AUTOINCREMENT,
  generation       INTEGER NOT NULL,
  job              INTEGER,
  kind             TEXT NOT NULL,
  spec             TEXT NOT NULL,
  owner            TEXT,
  not_before       TEXT NOT NULL,
  committed_millis INTEGER,
  follows          INTEGER,
  failing          INTEGER NOT NULL DEFAULT FALSE
) STRICT;
CREATE INDEX task_by_job ON task (job);
CREATE INDEX task_by_generation ON task (generation);
CREATE INDEX task_by_follows ON task (follows);

CREATE TABLE task_subject (
  generation INTEGER NOT NULL,
  subject    BLOB NOT NULL,
  task       INTEGER NOT NULL,
  PRIMARY KEY (generation, subject, task)
) STRICT, WITHOUT ROWID;
CREATE INDEX task_subject_by_task ON task_subject (task);

CREATE TABLE dead_letter (
  generation  INTEGER NOT NULL,
  id_hash     BLOB NOT NULL,
  document_id TEXT NOT NULL,
  version     INTEGER NOT NULL,
  kind        TEXT NOT NULL,
  field       TEXT,
  cause       TEXT NOT NULL,
  attempts    INTEGER NOT NULL,
  first_at    TEXT NOT NULL,
  last_at     TEXT NOT NULL,
  retry_at    TEXT NOT NULL,
  PRIMARY KEY (generation, id_hash)
) STRICT;
CREATE INDEX dead_letter_by_retry ON dead_letter (generation, retry_at);
CREATE INDEX dead_letter_by_cause ON dead_letter (generation, kind, field, last_at, id_hash);

CREATE TABLE kept_copy (
  generation   INTEGER NOT NULL,
  id_hash      BLOB NOT NULL,
  routing_hash BLOB NOT NULL,
  document_id  TEXT NOT NULL,
  routing      TEXT NOT NULL,
  PRIMARY KEY (generation, id_hash, routing_hash)
) STRICT;

CREATE TABLE pass (
  job   INTEGER PRIMARY KEY,
  state TEXT NOT NULL
) STRICT;

CREATE TABLE pass_lead (
  id     INTEGER PRIMARY KEY AUTOINCREMENT,
  job    INTEGER NOT NULL,
  weight INTEGER NOT NULL,
  leads  TEXT NOT NULL,
  met    BLOB NOT NULL
) STRICT;
CREATE INDEX pass_lead_by_job ON pass_lead (job);

CREATE TABLE last_pass (
  generation   INTEGER PRIMARY KEY,
  due_from     TEXT,
  clean_at     TEXT,
  unrepaired   INTEGER NOT NULL DEFAULT 0,
  owing_streak INTEGER NOT NULL DEFAULT 0,
  rest_until   TEXT
) STRICT;

CREATE TABLE lane_end (
  topic      TEXT NOT NULL,
  part       INTEGER NOT NULL,
  index_name TEXT NOT NULL,
  end_offset INTEGER NOT NULL,
  PRIMARY KEY (topic, part)
) STRICT;

CREATE TABLE used_table (
  generation    INTEGER NOT NULL,
  database_name TEXT NOT NULL,
  table_name    TEXT NOT NULL,
  created       INTEGER NOT NULL,
  filling       INTEGER NOT NULL,
  settled_rows  INTEGER,
  PRIMARY KEY (generation, database_name, table_name)
) STRICT;

CREATE TABLE applied_definition (
  index_name TEXT NOT NULL,
  meaning    TEXT NOT NULL,
  PRIMARY KEY (index_name, meaning)
) STRICT;
