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
