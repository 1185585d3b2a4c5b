-- Make the whole family BIGINT. Rows keep their ids.
-- Blocks reads and writes of customers, orders, order_lines while they are rewritten.
SET LOCAL lock_timeout = '5s';
LOCK TABLE "customers", "orders", "order_lines" IN ACCESS EXCLUSIVE MODE;
ALTER TABLE "customers" ALTER COLUMN "id" TYPE bigint;
ALTER TABLE "orders" ALTER COLUMN "customer_id" TYPE bigint, ALTER COLUMN "id" TYPE bigint;
ALTER TABLE "order_lines" ALTER COLUMN "id" TYPE bigint, ALTER COLUMN "order_id" TYPE bigint;
ANALYZE "customers", "orders", "order_lines";

-- Remove auto-increment. From here on an insert without an id fails.
-- Locks customers for a moment.
-- Locks order_lines for a moment.
-- Locks orders for a moment.
SET LOCAL lock_timeout = '5s';
LOCK TABLE "customers" IN ACCESS EXCLUSIVE MODE;
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
INSERT INTO idgen_migration VALUES ('FINISHED', '2b2dd61bb594373d89088acbc70694ad', 1, ',customers,id,,customers_id_seq,IDENTITY,1,1,1,9223372036854775807,1,false', (SELECT last_value FROM "customers_id_seq")) ON CONFLICT (kind, subject) DO UPDATE SET version = excluded.version, detail = excluded.detail, counter = excluded.counter;
ALTER TABLE "customers" ALTER COLUMN "id" DROP IDENTITY;
LOCK TABLE "order_lines" IN ACCESS EXCLUSIVE MODE;
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
INSERT INTO idgen_migration VALUES ('FINISHED', '3825e595d2543a90870073d7ee03cccf', 1, ',order_lines,id,,order_lines_id_seq,IDENTITY,1,1,1,9223372036854775807,1,false', (SELECT last_value FROM "order_lines_id_seq")) ON CONFLICT (kind, subject) DO UPDATE SET version = excluded.version, detail = excluded.detail, counter = excluded.counter;
ALTER TABLE "order_lines" ALTER COLUMN "id" DROP IDENTITY;
LOCK TABLE "orders" IN ACCESS EXCLUSIVE MODE;
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
INSERT INTO idgen_migration VALUES ('FINISHED', '13486b8e7b5b38c3b9339193dc5256c4', 1, ',orders,id,,orders_id_seq,IDENTITY,1,1,1,9223372036854775807,1,false', (SELECT last_value FROM "orders_id_seq")) ON CONFLICT (kind, subject) DO UPDATE SET version = excluded.version, detail = excluded.detail, counter = excluded.counter;
ALTER TABLE "orders" ALTER COLUMN "id" DROP IDENTITY;
