-- Times are UTC, taken from this server so that instances need not agree on the time of day.
-- Single-row tables have the key 1.

-- Names this installation's indices and topics, so that two installations never meet.
CREATE TABLE installation (
  id              TINYINT PRIMARY KEY,
  name            CHAR(8) NOT NULL,
  source_database VARCHAR(64) NULL -- mysql.database at the first start
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;
INSERT INTO installation VALUES (1, LEFT(SHA2(UUID(), 256), 8), NULL);

-- Capture reads `tick` and `barrier` from the binlog by their positions.
CREATE TABLE clock (
  id      TINYINT PRIMARY KEY,
  tick    BIGINT NOT NULL,
  barrier TINYINT NOT NULL,      -- someone waits for capture to pass this tick
  server  VARCHAR(320) NOT NULL, -- the server that ticked; another one means a failover
  era     BIGINT NOT NULL        -- changes with each failover or restore
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;
INSERT INTO clock VALUES (1, 0, 0, '', 0);

CREATE TABLE capture (
  id             TINYINT PRIMARY KEY,
  owner          VARCHAR(64) NULL,
  era            BIGINT NOT NULL, -- the clock's era in which the position means something
  binlog_file    VARCHAR(512) NULL,
  binlog_offset  BIGINT NOT NULL,
  binlog_created BIGINT NOT NULL, -- tells the file from a later one of the same name
  published_tick BIGINT NOT NULL, -- every change before this tick is in a lane or owed
  behind_millis  BIGINT NOT NULL,
  moved_at       DATETIME(3) NOT NULL
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;
INSERT INTO capture VALUES (1, NULL, 0, NULL, 0, 0, 0, 0, UTC_TIMESTAMP(3));

-- What an instance owns (capture, jobs, tasks) is free once `seen_at` is old.
CREATE TABLE instance (
  id      VARCHAR(64) PRIMARY KEY,
  kafka   VARCHAR(64) NOT NULL, -- the id of the Kafka cluster that it uses
  seen_at DATETIME(3) NOT NULL,
  report  MEDIUMTEXT NOT NULL
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE search_index (
  name         VARCHAR(200) PRIMARY KEY,
  paused       BOOLEAN NOT NULL DEFAULT FALSE,
  removed      BOOLEAN NOT NULL DEFAULT FALSE, -- the row stays until its generations are dropped
  to_rebuild   MEDIUMTEXT NULL,  -- the definition of a generation that was deleted by hand
  file_meaning CHAR(64) NULL,    -- hash of the definition last applied from its file
  topic_ids    VARCHAR(200) NULL -- other ids mean that the lanes' records are gone
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE generation (
  id            BIGINT AUTO_INCREMENT PRIMARY KEY,
  index_name    VARCHAR(200) NOT NULL,
  physical_name VARCHAR(255) NOT NULL UNIQUE,
  physical_uuid VARCHAR(64) NOT NULL,
  definition    MEDIUMTEXT NOT NULL,
  fingerprint   VARCHAR(128) NOT NULL, -- of its tables; empty while the definition does not fit them
  schema_epoch  INT NOT NULL DEFAULT 0, -- raised by DDL, so that every reader binds again
  state         VARCHAR(16) NOT NULL,
  reason        TEXT NULL,
  dead_letters_overflowed BOOLEAN NOT NULL DEFAULT FALSE,
  created_at    DATETIME(3) NOT NULL,
  state_since   DATETIME(3) NOT NULL,
  KEY (index_name)
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- A reconcile is due while owed > paid. A pass pays what was owed when it began.
CREATE TABLE debt (
  generation BIGINT PRIMARY KEY,
  owed       BIGINT NOT NULL,
  paid       BIGINT NOT NULL,
  reason     TEXT NOT NULL
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE job (
  id          BIGINT AUTO_INCREMENT PRIMARY KEY,
  index_name  VARCHAR(200) NOT NULL,
  generation  BIGINT NOT NULL,
  kind        VARCHAR(32) NOT NULL,
  slot        VARCHAR(255) NULL UNIQUE, -- held while running, by jobs that exclude each other
  state       VARCHAR(16) NOT NULL,
  cancelling  BOOLEAN NOT NULL DEFAULT FALSE,
  owner       VARCHAR(64) NULL,
  step        VARCHAR(32) NOT NULL DEFAULT '',
  memo        MEDIUMTEXT NOT NULL,      -- the request, and where to resume
  rate        INT NOT NULL DEFAULT 0,   -- documents a second, or 0 for no limit
  next_at     DATETIME(3) NULL,         -- when the rate allows the next page
  done        BIGINT NOT NULL DEFAULT 0,
  total       BIGINT NOT NULL DEFAULT 0,
  result      MEDIUMTEXT NOT NULL,
  error       TEXT NULL,
  started_at  DATETIME(3) NOT NULL,
  finished_at DATETIME(3) NULL,
  KEY (state),
  KEY (index_name, kind)
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- The tasks lane.
CREATE TABLE task (
  id         BIGINT AUTO_INCREMENT PRIMARY KEY,
  generation BIGINT NOT NULL,
  job        BIGINT NULL,       -- null for work that a change caused
  kind       VARCHAR(32) NOT NULL,
  spec       MEDIUMTEXT NOT NULL,
  owner      VARCHAR(64) NULL,
  not_before DATETIME(3) NOT NULL,
  KEY (job),
  KEY (generation)
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE dead_letter (
  generation  BIGINT NOT NULL,
  id_hash     BINARY(32) NOT NULL, -- ids can be longer than an index key
  document_id TEXT NOT NULL,
  version     BIGINT NOT NULL,
  kind        VARCHAR(100) NOT NULL,
  field       VARCHAR(255) NULL,
  cause       TEXT NOT NULL,
  attempts    INT NOT NULL,
  first_at    DATETIME(3) NOT NULL,
  last_at     DATETIME(3) NOT NULL,
  retry_at    DATETIME(3) NOT NULL,
  PRIMARY KEY (generation, id_hash),
  KEY (generation, retry_at),
  KEY (generation, kind, field, last_at) -- covers the grouping by cause
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- A reconcile pass that is running, on its own or to verify a load.
CREATE TABLE pass (
  job   BIGINT PRIMARY KEY,
  state MEDIUMTEXT NOT NULL
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

-- What a pass's tasks have found, until it is rechecked.
CREATE TABLE pass_lead (
  id     BIGINT AUTO_INCREMENT PRIMARY KEY,
  job    BIGINT NOT NULL,
  weight INT NOT NULL,
  leads  MEDIUMTEXT NOT NULL,
  met    MEDIUMBLOB NOT NULL, -- hashed slots, four bytes each
  KEY (job)
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE last_pass (
  generation   BIGINT PRIMARY KEY,
  due_from     DATETIME(3) NULL, -- the schedule counts from here
  clean_at     DATETIME(3) NULL,
  unrepaired   BIGINT NOT NULL DEFAULT 0,
  owing_streak INT NOT NULL DEFAULT 0, -- passes in a row during which a debt arrived
  rest_until   DATETIME(3) NULL
) ENGINE InnoDB DEFAULT CHARSET utf8mb4 COLLATE utf8mb4_bin;
