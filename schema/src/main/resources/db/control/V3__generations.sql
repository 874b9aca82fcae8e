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
