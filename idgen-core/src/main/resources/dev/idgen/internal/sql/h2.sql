-- The id functions of H2, which has no procedural SQL. A line with only a slash separates statements.
CREATE SEQUENCE IF NOT EXISTS idgen_counter
/
CREATE ALIAS IF NOT EXISTS idgen_fail FOR 'dev.idgen.h2.H2Functions.failIfPresent'
/
CREATE ALIAS IF NOT EXISTS idgen_advance_counter FOR 'dev.idgen.h2.H2Functions.advanceCounter'
/
CREATE ALIAS IF NOT EXISTS idgen_next_id FOR 'dev.idgen.h2.H2Functions.nextId'
/
CREATE ALIAS IF NOT EXISTS idgen_worker FOR 'dev.idgen.h2.H2Functions.decodeWorker'
/
CREATE ALIAS IF NOT EXISTS idgen_timestamp FOR 'dev.idgen.h2.H2Functions.decodeTimestamp'
/
CREATE ALIAS IF NOT EXISTS idgen_first_id_at FOR 'dev.idgen.h2.H2Functions.getFirstIdAt'
