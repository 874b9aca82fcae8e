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
