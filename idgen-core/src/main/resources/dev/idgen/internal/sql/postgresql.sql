-- Installs the id functions on PostgreSQL in one atomic statement. SqlIdInstaller replaces each {{name}}.
--
-- The sequence idgen_counter holds the id itself, so lastval() and currval() return the stored id.
-- idgen_next_id() takes no lock while nextval() returns an id of the database's worker that is not behind the clock.
-- Any other value sends the caller to idgen_advance_counter(), which calls setval() under a lock. That setval() cannot
-- lower the counter: each session consumes one invalid value and then waits for the lock, and more invalid values lie
-- between two ticks than the server can have sessions. A layout without that gap always takes the lock.
DO $install$
DECLARE
  id_worker integer := {{named_worker}};
  installed_worker integer;
  floor_tick bigint := -1;
  error_message text;
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('idgen_sql_ids'));
  IF to_regclass('idgen_sql_ids') IS NULL THEN
    CREATE VIEW idgen_sql_ids AS SELECT {{settings_select_list}}, 0 AS worker WHERE false;
    CREATE SEQUENCE IF NOT EXISTS idgen_counter MINVALUE 0;
  END IF;
  installed_worker := {{installed_worker}};
  id_worker := COALESCE(id_worker, installed_worker);
  error_message := {{conflict_error}};

  IF error_message IS NULL AND id_worker IS NULL AND to_regclass('idgen_lease') IS NULL THEN
    IF EXISTS (SELECT FROM pg_class WHERE relname = 'idgen_lease' AND relkind = 'r') THEN
      error_message := 'idgen_lease is in a schema outside the search path. Add that schema to it, or pass --worker.';
    ELSIF EXISTS (SELECT FROM pg_publication WHERE puballtables) THEN
      error_message := 'Creating idgen_lease would stop the subscribers of a publication. Start the application first, or pass --worker.';
    ELSE
      {{create_lease_table}};
    END IF;
  END IF;
  IF error_message IS NULL AND to_regclass('idgen_lease') IS NOT NULL THEN
    error_message := {{unexplained_ids_error}};
    id_worker := COALESCE(id_worker, {{free_worker}});
    error_message := COALESCE(error_message, {{claim_error}});
    IF error_message IS NULL THEN
      {{insert_lease}};
      {{claim_lease}};
      floor_tick := {{floor_tick}};
    END IF;
  END IF;
  IF error_message IS NOT NULL THEN
    RAISE SQLSTATE '45000' USING MESSAGE = error_message;
  END IF;
  IF id_worker = installed_worker THEN
    RETURN;
  END IF;

  ALTER SEQUENCE idgen_counter INCREMENT BY {{sequence_step}} CACHE 1;
  PERFORM setval('idgen_counter', GREATEST(last_value,
      (GREATEST(floor_tick, last_value >> {{time_shift}}) << {{time_shift}}) | (id_worker::bigint << {{worker_shift}}) | {{sequence_mask}}))
    FROM idgen_counter;
  EXECUTE format($view$CREATE OR REPLACE VIEW idgen_sql_ids AS SELECT {{settings_select_list}}, %s AS worker$view$, id_worker);
  EXECUTE format($function$
    CREATE OR REPLACE FUNCTION idgen_advance_counter() RETURNS bigint
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $body$
    DECLARE
      id bigint;
      tick bigint;
    BEGIN
      PERFORM pg_advisory_xact_lock(hashtext('idgen_next_id'));
      id := nextval(%1$L);
      tick := {{clock_tick}};
      IF id >> {{time_shift}} < tick OR id & {{fixed_mask}} <> %2$s THEN
        tick := GREATEST(tick, ((id - %2$s) >> {{time_shift}}) + 1);
        IF tick > {{max_tick}} THEN
          RAISE 'No id is available: the id layout ends at {{layout_end}}. Check the clock of the database server.';
        END IF;
        id := setval(%1$L, (tick << {{time_shift}}) | %2$s | (floor(random() * {{start_slot_count}})::bigint << {{sequence_shift}}));
      END IF;
      -- Aborting this block releases the lock before the caller commits. It does not undo setval().
      RAISE SQLSTATE 'IG001';
    EXCEPTION WHEN SQLSTATE 'IG001' THEN
      RETURN id;
    END $body$
  $function$, (SELECT format('%s.%I', relnamespace::regnamespace, relname) FROM pg_class WHERE oid = 'idgen_counter'::regclass),
      id_worker::bigint << {{worker_shift}});
  -- The planner inlines this function into the INSERT.
  EXECUTE format($function$
    CREATE OR REPLACE FUNCTION idgen_next_id() RETURNS bigint LANGUAGE sql
    RETURN CASE
      WHEN {{lacks_gap}} THEN idgen_advance_counter()
      WHEN nextval('idgen_counter') & {{fixed_mask}} <> %s THEN idgen_advance_counter()
      WHEN currval('idgen_counter') >> {{time_shift}} < {{clock_tick}} THEN idgen_advance_counter()
      ELSE currval('idgen_counter')
    END
  $function$, id_worker::bigint << {{worker_shift}});

  CREATE OR REPLACE FUNCTION idgen_timestamp(id bigint) RETURNS timestamptz
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $body$
  BEGIN
    IF id NOT BETWEEN 0 AND {{max_id}} THEN
      RAISE '% is not an id: ids run from 0 to {{max_id}}.', id;
    END IF;
    RETURN timestamptz 'epoch' + (({{epoch_millis}} + (id >> {{time_shift}}) * {{tick_millis}}) || ' milliseconds')::interval;
  END $body$;
  CREATE OR REPLACE FUNCTION idgen_worker(id bigint) RETURNS integer
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $body$
  BEGIN
    IF id NOT BETWEEN 0 AND {{max_id}} THEN
      RAISE '% is not an id: ids run from 0 to {{max_id}}.', id;
    END IF;
    RETURN (id >> {{worker_shift}}) & {{max_worker}};
  END $body$;
  CREATE OR REPLACE FUNCTION idgen_first_id_at(instant timestamptz) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $body$
  DECLARE
    millis numeric := floor(extract(epoch FROM instant) * 1000);
  BEGIN
    IF millis NOT BETWEEN {{epoch_millis}} AND {{end_millis}} THEN
      RAISE '% has no ids: the layout runs from {{layout_epoch}} to {{layout_end}}.', instant;
    END IF;
    RETURN ((millis::bigint - {{epoch_millis}}) / {{tick_millis}}) << {{time_shift}};
  END $body$;

  GRANT USAGE ON SEQUENCE idgen_counter TO PUBLIC;
  GRANT SELECT ON idgen_sql_ids TO PUBLIC;
  GRANT EXECUTE ON FUNCTION idgen_next_id, idgen_advance_counter, idgen_timestamp, idgen_worker, idgen_first_id_at TO PUBLIC;
END $install$
