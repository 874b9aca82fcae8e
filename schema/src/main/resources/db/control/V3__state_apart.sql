-- Only where the state is not on the source: the server that the position is on, and what it covers.
ALTER TABLE capture
  ADD server         VARCHAR(400) NOT NULL DEFAULT '',
  ADD server_started BIGINT NOT NULL DEFAULT 0, -- in epoch seconds; another time means a restart
  ADD gtids          MEDIUMTEXT NULL;           -- the transactions that capture has dealt with

-- Likewise: capture has taken the generation up, so that its load may begin.
ALTER TABLE generation ADD followed BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE installation
  ADD moved_to VARCHAR(16) NULL,               -- the store that the state has left for; nothing runs here then
  ADD moved    BOOLEAN NOT NULL DEFAULT FALSE; -- whether it is known to have arrived
