ALTER TABLE debt
  ADD since          DATETIME(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3), -- of the oldest unpaid debt
  ADD skipped        BIGINT NOT NULL DEFAULT 0, -- `owed` after writes were last skipped
  ADD skipped_reason TEXT NULL;
UPDATE debt SET since = UTC_TIMESTAMP(3);
UPDATE debt SET skipped = owed, skipped_reason = reason WHERE reason LIKE 'it could not be written to: %';

-- Where the last good copy of a refused document lies, in a routed index.
CREATE TABLE kept_copy (
  generation   BIGINT NOT NULL,
  id_hash      BINARY(32) NOT NULL,
  routing_hash BINARY(32) NOT NULL,
  document_id  TEXT NOT NULL,
  routing      TEXT NOT NULL,
  PRIMARY KEY (generation, id_hash, routing_hash)
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

ALTER TABLE installation ADD home CHAR(64) NULL; -- hash of the server and schema where it last ran

-- For work that changes caused: when MySQL committed the oldest, in epoch milliseconds.
ALTER TABLE task ADD committed_millis BIGINT NULL;
UPDATE task SET committed_millis = TIMESTAMPDIFF(MICROSECOND, '1970-01-01', not_before) DIV 1000
WHERE kind IN ('fan-out', 'cascade');

-- Until the consumer group's offsets are all signed, those of version 1 are trusted too.
ALTER TABLE search_index ADD unsigned_offsets BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE search_index SET unsigned_offsets = TRUE;

-- How far capture has filled each Kafka partition. A shorter log has lost records.
CREATE TABLE lane_end (
  topic      VARCHAR(255) NOT NULL,
  part       INT NOT NULL,
  index_name VARCHAR(200) NOT NULL,
  end_offset BIGINT NOT NULL,
  PRIMARY KEY (topic, part)
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE used_table (
  generation    BIGINT NOT NULL,
  database_name VARCHAR(64) NOT NULL,
  table_name    VARCHAR(64) NOT NULL,
  created       BIGINT NOT NULL,  -- its CREATE_TIME, in epoch seconds
  filling       BOOLEAN NOT NULL, -- created anew, and not yet seen to settle
  settled_rows  BIGINT NULL,      -- how many it had when it did
  PRIMARY KEY (generation, database_name, table_name)
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- `mappings` and `inherited` are null in a generation of an earlier release, until it is looked at.
ALTER TABLE generation
  ADD history_uuid  VARCHAR(64) NOT NULL DEFAULT '', -- changes when a snapshot is restored over the index
  ADD inherited     MEDIUMTEXT NULL, -- the settings and aliases that the index was created with
  ADD mappings      MEDIUMTEXT NULL, -- as derived when the index was created
  ADD outdated      MEDIUMTEXT NULL, -- how they differ from what the tables call for now
  ADD rebuild_tried BOOLEAN NOT NULL DEFAULT FALSE; -- for just that difference

-- Every meaning that an index has been given. A file with one of these is not applied at start-up.
CREATE TABLE applied_definition (
  index_name VARCHAR(200) NOT NULL,
  meaning    CHAR(64) NOT NULL, -- a hash
  PRIMARY KEY (index_name, meaning)
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- The column stays, since instances of the first release read it during a rolling upgrade.
INSERT INTO applied_definition SELECT name, file_meaning FROM search_index WHERE file_meaning IS NOT NULL;

ALTER TABLE task
  ADD follows BIGINT NULL,                    -- it is not taken while that task exists
  ADD failing BOOLEAN NOT NULL DEFAULT FALSE, -- whether its last turn failed
  ADD KEY (follows);

-- The changed rows that a task stands for, so that their next change finds it.
CREATE TABLE task_subject (
  generation BIGINT NOT NULL,
  subject    BINARY(32) NOT NULL, -- a hash
  task       BIGINT NOT NULL,
  PRIMARY KEY (generation, subject, task),
  KEY (task)
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- Someone waits for the index, so counters stamped up to this tick do not sit out their delay.
ALTER TABLE search_index ADD awaited_tick BIGINT NOT NULL DEFAULT 0;

-- What stands for the index in its topics' names, where Kafka refuses its own name.
ALTER TABLE search_index ADD topic_name VARCHAR(200) NULL;
