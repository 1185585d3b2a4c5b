-- The id functions of MySQL and MariaDB. A line with only a slash separates statements.
--
-- The functions read the layout and the worker from idgen_sql_ids, so one UPDATE changes them for all sessions.
-- The counter is the AUTO_INCREMENT value of idgen_counter, which never decreases and is not transactional. The table
-- stays empty, and connection_id keeps sessions from locking each other's rows.
CREATE TABLE IF NOT EXISTS idgen_counter (
  counter_value BIGINT NOT NULL AUTO_INCREMENT,
  connection_id BIGINT UNSIGNED NOT NULL,
  PRIMARY KEY (counter_value, connection_id)
) ENGINE=InnoDB
/
CREATE PROCEDURE IF NOT EXISTS idgen_fail(message VARCHAR(255)) NO SQL
BEGIN
  IF message IS NOT NULL THEN
    SET message = LEFT(message, 128);
    SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = message;
  END IF;
END
/
-- With the binary log on, the server accepts only functions that are declared DETERMINISTIC or READS SQL DATA, and it
-- would evaluate a DETERMINISTIC one once for a whole statement.
CREATE FUNCTION IF NOT EXISTS idgen_advance_counter(minimum BIGINT) RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA
BEGIN
  DECLARE session_id BIGINT UNSIGNED DEFAULT CONNECTION_ID();
  DECLARE next_value BIGINT;
  INSERT INTO idgen_counter VALUES (NULL, session_id);
  SET next_value = LAST_INSERT_ID();
  DELETE FROM idgen_counter WHERE counter_value = next_value AND connection_id = session_id;
  IF next_value < minimum THEN
    INSERT INTO idgen_counter VALUES (minimum, session_id), (NULL, session_id);
    SET next_value = LAST_INSERT_ID();
    DELETE FROM idgen_counter WHERE counter_value = minimum AND connection_id = session_id;
    DELETE FROM idgen_counter WHERE counter_value = next_value AND connection_id = session_id;
  END IF;
  RETURN next_value;
END
/
CREATE FUNCTION IF NOT EXISTS idgen_next_id() RETURNS BIGINT NOT DETERMINISTIC READS SQL DATA
BEGIN
  DECLARE minimum, id_position, counter_offset, last_tick, worker_field, id_time_shift, id_sequence_shift, id_sequence_bits BIGINT;
  SELECT (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000 - epoch_millis) DIV tick_millis,
      position_offset, max_tick, worker << worker_shift, time_shift, sequence_shift, sequence_bits
    INTO minimum, counter_offset, last_tick, worker_field, id_time_shift, id_sequence_shift, id_sequence_bits
    FROM idgen_sql_ids WHERE id = 1 LOCK IN SHARE MODE;
  IF minimum IS NULL OR minimum > last_tick OR (@@log_bin AND @@binlog_format = 'STATEMENT') THEN
    CALL idgen_fail(CASE
      WHEN minimum IS NULL THEN 'The table idgen_sql_ids is empty. Run idgen-migrate sql-ids.'
      WHEN minimum > last_tick THEN 'No id is available: the id layout has ended. Check the clock of the database server.'
      ELSE 'With binlog_format=STATEMENT a replica would store other ids. Set binlog_format to ROW or MIXED.' END);
  END IF;
  SET id_position = counter_offset + idgen_advance_counter(
    CAST((GREATEST(minimum, 0) << id_sequence_bits) + FLOOR(RAND() * (1 << id_sequence_bits)) DIV 4 AS SIGNED) - counter_offset);
  IF id_position >> id_sequence_bits > last_tick THEN
    CALL idgen_fail('No id is available: the id layout has ended. Check the clock of the database server.');
  END IF;
  RETURN id_position >> id_sequence_bits << id_time_shift | worker_field
    | (id_position & ((1 << id_sequence_bits) - 1)) << id_sequence_shift;
END
/
CREATE FUNCTION IF NOT EXISTS idgen_worker(snowflake_id BIGINT) RETURNS INT DETERMINISTIC READS SQL DATA
BEGIN
  IF (SELECT snowflake_id >> time_shift > max_tick FROM idgen_sql_ids) THEN
    CALL idgen_fail(CONCAT(snowflake_id, ' is not an id: it is negative or has more bits than the layout.'));
  END IF;
  RETURN (SELECT snowflake_id >> worker_shift & max_worker FROM idgen_sql_ids);
END
/
-- Like NOW(), the result is in the session's time zone. Older servers cannot convert times after January 2038, so
-- those use the zone's offset at the start of that year.
CREATE FUNCTION IF NOT EXISTS idgen_timestamp(snowflake_id BIGINT) RETURNS DATETIME(3) DETERMINISTIC READS SQL DATA
BEGIN
  DECLARE utc, convertible DATETIME(3);
  -- Rejects a value that is not an id.
  DECLARE validated_worker INT DEFAULT idgen_worker(snowflake_id);
  SET utc = TIMESTAMPADD(MICROSECOND,
    (SELECT (epoch_millis + (snowflake_id >> time_shift) * tick_millis) * 1000 FROM idgen_sql_ids), TIMESTAMP '1970-01-01 00:00:00');
  SET convertible = LEAST(utc, TIMESTAMP '2038-01-01 00:00:00');
  RETURN TIMESTAMPADD(SECOND, TIMESTAMPDIFF(SECOND, convertible, CONVERT_TZ(convertible, '+00:00', @@time_zone)), utc);
END
/
CREATE FUNCTION IF NOT EXISTS idgen_first_id_at(local_time DATETIME(6)) RETURNS BIGINT DETERMINISTIC READS SQL DATA
BEGIN
  DECLARE convertible DATETIME(6) DEFAULT LEAST(local_time, TIMESTAMP '2038-01-01 00:00:00');
  DECLARE millis BIGINT DEFAULT (TIMESTAMPDIFF(MICROSECOND, '1970-01-01', local_time)
    + TIMESTAMPDIFF(MICROSECOND, convertible, CONVERT_TZ(convertible, @@time_zone, '+00:00'))) DIV 1000;
  IF (SELECT millis < epoch_millis OR (millis - epoch_millis) DIV tick_millis > max_tick FROM idgen_sql_ids) THEN
    CALL idgen_fail(CONCAT(local_time, ' has no ids: it is before the epoch or after the end of the layout.'));
  END IF;
  RETURN (SELECT (millis - epoch_millis) DIV tick_millis << time_shift FROM idgen_sql_ids);
END
