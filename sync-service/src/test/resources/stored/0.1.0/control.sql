-- The rows of the control schema, whose other tables V1__control_schema.sql makes.
CREATE TABLE flyway_schema_history (
  installed_rank int NOT NULL,
  version varchar(50) DEFAULT NULL,
  description varchar(200) NOT NULL,
  type varchar(20) NOT NULL,
  script varchar(1000) NOT NULL,
  checksum int DEFAULT NULL,
  installed_by varchar(100) NOT NULL,
  installed_on timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
  execution_time int NOT NULL,
  success tinyint(1) NOT NULL,
  PRIMARY KEY (installed_rank),
  KEY flyway_schema_history_s_idx (success)
) ENGINE InnoDB;

REPLACE INTO capture (id, owner, era, binlog_file, binlog_offset, binlog_created, published_tick, behind_millis, moved_at) VALUES
  (1, 'b8328d3a140c3cc4', 1799185059889367, 'binlog.000001', 174715, 1799185052000, 1799185070778467, 1, '2027-01-05 21:37:51.387');

REPLACE INTO clock (id, tick, barrier, server, era) VALUES
  (1, 1799185071835209, 0, '35103f26-0950-11f2-aa26-02fc00000001', 1799185059889367);

REPLACE INTO dead_letter (generation, id_hash, document_id, version, kind, field, cause, attempts, first_at, last_at, retry_at) VALUES
  (1, X'e7f6c011776e8db7cd330b54174fd76f7d0216b612387a5ffcfb81e6f0919683', '6', 1799185066380272, 'document_parsing_exception', 'size', '[1:43] failed to parse field [size] of type [integer] in document with id ''6''. Preview of field''s value: ''large'': For input string: "large"', 2, '2027-01-05 21:37:43.673', '2027-01-05 21:37:46.455', '2027-01-05 21:38:13.673');

REPLACE INTO flyway_schema_history (installed_rank, version, description, type, script, checksum, installed_by, installed_on, execution_time, success) VALUES
  (1, '1', 'control schema', 'SQL', 'V1__control_schema.sql', -662642847, 'shop_user', '2027-01-05 21:37:39.0', 182, 1);

REPLACE INTO generation (id, index_name, physical_name, physical_uuid, definition, fingerprint, schema_epoch, state, reason, dead_letters_overflowed, created_at, state_since) VALUES
  (1, 'upgrade-goods', 'upgrade-goods-300266d4-20270105t213740877', 'GB61VHfcRYSLZeLkazuxlA', 'table: goods\nrouting: seller\nsettings: {number_of_shards: 2}\nfields:\n  title:\n  size: {mapping: {type: integer}}\n  sales: {counter: true}\n  brand: {one: brands, fields: [name]}\n', '8f8df2d508841f18', 0, 'SERVING', NULL, 0, '2027-01-05 21:37:41.485', '2027-01-05 21:37:46.675'),
  (2, 'upgrade-places', 'upgrade-places-300266d4-20270105t213741552', 'A-A_W-MiTY2Y18TVY52ecg', 'table: places\nfields:\n  zip: {mapping: {type: keyword}}\n  name: {mapping: {type: keyword}}\n', '243d01e1e1c32eec', 0, 'SERVING', NULL, 0, '2027-01-05 21:37:41.718', '2027-01-05 21:37:46.149'),
  (3, 'upgrade-reviews', 'upgrade-reviews-300266d4-20270105t213741776', 'fME2Ga9kSq-lXmm4ET4Rfg', 'table: reviews\nfields: [stars]\n', '39c682d24f527663', 0, 'SERVING', NULL, 0, '2027-01-05 21:37:41.983', '2027-01-05 21:37:46.172'),
  (4, 'upgrade-visits', 'upgrade-visits-300266d4-20270105t213742016', 'SWBHAkvGQKWy6BH_36w4RQ', 'table: visits\nfields:\n  seconds: {mapping: {type: date}}\n', '17e18c5846742741', 0, 'SERVING', NULL, 0, '2027-01-05 21:37:42.256', '2027-01-05 21:37:46.146'),
  (5, 'upgrade-orders', 'upgrade-orders-300266d4-20270105t213750127', 'QxjZiUDLTdSLG16PCjmwaA', 'table: orders\nfields: [total]\n', '93670ee7abafa618', 0, 'BUILDING', NULL, 0, '2027-01-05 21:37:50.534', '2027-01-05 21:37:50.534');

REPLACE INTO installation (id, name, source_database) VALUES
  (1, '300266d4', 'shop');

REPLACE INTO job (id, index_name, generation, kind, slot, state, cancelling, owner, step, memo, rate, next_at, done, total, result, error, started_at, finished_at) VALUES
  (1, 'upgrade-goods', 1, 'reindex', NULL, 'SUCCEEDED', 0, NULL, 'switch', '{"manual":false,"takesOver":[],"plannedUpTo":null,"planned":true,"comparedUpTo":null}', 0, NULL, 7, 7, '{"verification":{"checked":7,"deadLettered":1,"missing":1,"orphaned":0,"ranges":[{"first":6,"last":6,"documents":1}],"repaired":0,"samples":[{"id":"6","kind":"missing","fields":[]}],"slots":{"hashed":false,"first":1,"last":7},"stale":0,"unchecked":0,"clean":false},"switched":true}', NULL, '2027-01-05 21:37:41.489', '2027-01-05 21:37:46.776'),
  (2, 'upgrade-places', 2, 'reindex', NULL, 'SUCCEEDED', 0, NULL, 'switch', '{"manual":false,"takesOver":[],"plannedUpTo":null,"planned":true,"comparedUpTo":null}', 0, NULL, 2, 2, '{"verification":{"checked":2,"deadLettered":0,"missing":0,"orphaned":0,"ranges":[],"repaired":0,"samples":[],"slots":{"hashed":false,"first":1,"last":2},"stale":0,"unchecked":0,"clean":true},"switched":true}', NULL, '2027-01-05 21:37:41.725', '2027-01-05 21:37:46.441'),
  (3, 'upgrade-reviews', 3, 'reindex', NULL, 'SUCCEEDED', 0, NULL, 'switch', '{"manual":false,"takesOver":[],"plannedUpTo":null,"planned":true,"comparedUpTo":null}', 0, NULL, 12, 12, '{"verification":{"checked":12,"deadLettered":0,"missing":0,"orphaned":0,"ranges":[],"repaired":0,"samples":[],"slots":{"hashed":true,"first":0,"last":2147483647},"stale":0,"unchecked":0,"clean":true},"switched":true}', NULL, '2027-01-05 21:37:41.986', '2027-01-05 21:37:46.444'),
  (4, 'upgrade-visits', 4, 'reindex', NULL, 'SUCCEEDED', 0, NULL, 'switch', '{"manual":false,"takesOver":[],"plannedUpTo":null,"planned":true,"comparedUpTo":null}', 0, NULL, 1, 1, '{"verification":{"checked":1,"deadLettered":0,"missing":0,"orphaned":0,"ranges":[],"repaired":0,"samples":[],"slots":{"hashed":false,"first":1,"last":1},"stale":0,"unchecked":0,"clean":true},"switched":true}', NULL, '2027-01-05 21:37:42.258', '2027-01-05 21:37:46.322'),
  (5, 'upgrade-goods', 1, 'resync', NULL, 'RUNNING', 0, 'b8328d3a140c3cc4', '', '{"ids":1}', 0, NULL, 0, 1, '{"rewritten":0,"deadLettered":0}', NULL, '2027-01-05 21:37:49.950', NULL),
  (6, 'upgrade-reviews', 3, 'reconcile', 'reconcile:3', 'RUNNING', 0, 'b8328d3a140c3cc4', 'comparing', '{"repair":true,"cause":"request","comparedUpTo":null}', 1, '2027-01-05 21:37:52.825', 2, 12, '{"repair":true,"cause":"request","checked":0,"deadLettered":0,"missing":0,"orphaned":0,"repaired":0,"stale":0,"unchecked":0}', NULL, '2027-01-05 21:37:50.030', NULL),
  (7, 'upgrade-orders', 5, 'reindex', 'reindex:upgrade-orders', 'RUNNING', 0, 'b8328d3a140c3cc4', 'load', '{"manual":false,"takesOver":[],"plannedUpTo":null,"planned":true}', 1, '2027-01-05 21:37:52.699', 2, 20, '{}', NULL, '2027-01-05 21:37:50.537', NULL);

REPLACE INTO last_pass (generation, due_from, clean_at, unrepaired, owing_streak, rest_until) VALUES
  (1, '2027-01-05 21:37:46.595', NULL, 1, 0, '2027-01-05 21:37:46.595'),
  (2, '2027-01-05 21:37:46.023', '2027-01-05 21:37:46.018', 0, 0, '2027-01-05 21:37:46.023'),
  (3, '2027-01-05 21:37:46.036', '2027-01-05 21:37:46.028', 0, 0, '2027-01-05 21:37:46.036'),
  (4, '2027-01-05 21:37:46.001', '2027-01-05 21:37:45.994', 0, 0, '2027-01-05 21:37:46.001');

REPLACE INTO pass (job, state) VALUES
  (1, '{"fingerprint":"8f8df2d508841f18","owed":0,"phase":"FINISHED","report":{"checked":7,"deadLettered":1,"missing":1,"orphaned":0,"ranges":[{"first":6,"last":6,"documents":1}],"repaired":0,"samples":[{"id":"6","kind":"missing","fields":[]}],"slots":{"hashed":false,"first":1,"last":7},"stale":0,"unchecked":0},"sweep":null,"tally":null}'),
  (2, '{"fingerprint":"243d01e1e1c32eec","owed":0,"phase":"FINISHED","report":{"checked":2,"deadLettered":0,"missing":0,"orphaned":0,"ranges":[],"repaired":0,"samples":[],"slots":{"hashed":false,"first":1,"last":2},"stale":0,"unchecked":0},"sweep":null,"tally":null}'),
  (3, '{"fingerprint":"39c682d24f527663","owed":0,"phase":"FINISHED","report":{"checked":12,"deadLettered":0,"missing":0,"orphaned":0,"ranges":[],"repaired":0,"samples":[],"slots":{"hashed":true,"first":0,"last":2147483647},"stale":0,"unchecked":0},"sweep":null,"tally":null}'),
  (4, '{"fingerprint":"17e18c5846742741","owed":0,"phase":"FINISHED","report":{"checked":1,"deadLettered":0,"missing":0,"orphaned":0,"ranges":[],"repaired":0,"samples":[],"slots":{"hashed":false,"first":1,"last":1},"stale":0,"unchecked":0},"sweep":null,"tally":null}'),
  (6, '{"fingerprint":"39c682d24f527663","owed":0,"phase":"COMPARING","report":{"checked":0,"deadLettered":0,"missing":0,"orphaned":0,"ranges":[],"repaired":0,"samples":[],"slots":{"hashed":true,"first":0,"last":2147483647},"stale":0,"unchecked":0},"sweep":null,"tally":"AAAAAA=="}');

REPLACE INTO pass_lead (id, job, weight, leads, met) VALUES
  (7, 6, 1, '{"suspects":["a"],"ranges":[],"unslotted":false}', X''),
  (8, 6, 1, '{"suspects":[],"ranges":[],"unslotted":false}', X'63e32cf0'),
  (9, 6, 1, '{"suspects":[],"ranges":[],"unslotted":false}', X'544b453e');

REPLACE INTO search_index (name, paused, removed, to_rebuild, file_meaning, topic_ids) VALUES
  ('upgrade-goods', 1, 0, NULL, '4865cd747d3b81122d87e9eda566030be53bc54df1c14f19c577219bc04759a2', 'tEsgiU_hSAKBdUtVPfU9Ng Mvbp_EnvQfilDxnK2yZ16A'),
  ('upgrade-orders', 0, 0, NULL, NULL, 'C6qc67pFSjmnAXbl6Rnt3Q v4h1iaNgQNm7XPZVbPuMIA'),
  ('upgrade-places', 0, 0, NULL, '7965ed85a90c2cef49201ff0c12aa5340cc37bb62d4c451880e007867f7d5d01', 'WUJ5yfi9Q2yFXvrfNxBAOQ MdaRZkqEQva2DOupcuonzQ'),
  ('upgrade-reviews', 0, 0, NULL, 'f3e68bdfddd9ef82c42a25f40f3a329fd7ecb0716e7eb8229515150b58489736', 'vMw_OXKFQwKyacWGNtJiNg r2c1qSeHQfeQQZRrMj8R2w'),
  ('upgrade-visits', 0, 0, NULL, '5ba2fa989cf5d0eb6550a20eb8c06fe44b10e2346f3c36c470b64ed8b2c431bc', 's7YGUgBGQDKjod_3cRR_4g 8yznKtRcQnuACvybYgvnHw');

REPLACE INTO task (id, generation, job, kind, spec, owner, not_before) VALUES
  (9, 1, 5, 'resync', '{"ids":["6"],"where":null,"keys":{"after":null,"upTo":null}}', NULL, '2027-01-05 21:37:49.960'),
  (10, 5, 7, 'load', '{"after":"2","upTo":null}', NULL, '2027-01-05 21:37:51.771'),
  (11, 3, 6, 'compare', '{"keys":{"after":"b","upTo":null},"slots":null}', NULL, '2027-01-05 21:37:51.863');
