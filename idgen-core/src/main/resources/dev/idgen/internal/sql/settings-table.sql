-- Claims the database's worker and stores the layout on MySQL, MariaDB and H2. Each statement can be repeated.
-- A line with only a slash separates statements, and SqlIdInstaller replaces each {{name}}.
--
-- The counter plus position_offset is the position: the tick, followed by the sequence bits. The offset keeps the
-- counter valid when a new layout has positions of another size.
CREATE TABLE IF NOT EXISTS idgen_sql_ids (
  id INTEGER NOT NULL PRIMARY KEY,
  namespace VARCHAR(63) NOT NULL,
  layout VARCHAR(255) NOT NULL,
  epoch_millis BIGINT NOT NULL,
  tick_millis BIGINT NOT NULL,
  max_tick BIGINT NOT NULL,
  time_shift INTEGER NOT NULL,
  worker_shift INTEGER NOT NULL,
  max_worker INTEGER NOT NULL,
  sequence_shift INTEGER NOT NULL,
  sequence_bits INTEGER NOT NULL,
  worker INTEGER NOT NULL,
  position_offset BIGINT NOT NULL
)
/
{{create_lease_table}}
/
SET @idgen_worker = COALESCE({{named_worker}}, {{installed_worker}})
/
CALL idgen_fail(COALESCE({{conflict_error}}, {{unexplained_ids_error}}))
/
SET @idgen_worker = COALESCE(@idgen_worker, {{free_worker}})
/
CALL idgen_fail({{claim_error}})
/
{{insert_lease}}
/
{{claim_lease}}
/
SET @idgen_offset = ({{floor_tick}} + 1) * {{slot_count}} - idgen_advance_counter(0)
/
INSERT INTO idgen_sql_ids SELECT 1 AS id, {{settings_select_list}}, @idgen_worker AS worker, @idgen_offset AS position_offset
  FROM (SELECT 1 AS one) single_row WHERE NOT EXISTS (SELECT 1 FROM idgen_sql_ids)
/
UPDATE idgen_sql_ids
  SET position_offset = CASE WHEN layout = '{{layout}}' THEN GREATEST(position_offset, @idgen_offset) ELSE @idgen_offset END,
    worker = @idgen_worker, {{settings_assignments}}
  WHERE id = 1 AND NOT (namespace = '{{namespace}}' AND layout = '{{layout}}' AND worker = @idgen_worker)
