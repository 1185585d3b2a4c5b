-- Make the whole family BIGINT. Rows keep their ids.
-- Blocks reads and writes of customers, orders, order_lines while they are copied.
SET @idgen_foreign_key_checks = @@foreign_key_checks, foreign_key_checks = 0,
    @idgen_lock_wait_timeout = @@lock_wait_timeout, lock_wait_timeout = 5,
    @idgen_sql_mode = @@sql_mode, sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION';
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
LOCK TABLES `customers` WRITE, `idgen_migration` WRITE, `order_lines` WRITE, `orders` WRITE;
REPLACE INTO idgen_migration VALUES ('WIDENING', '2b2dd61bb594373d89088acbc70694ad', 1, ',customers,id', 0);
REPLACE INTO idgen_migration VALUES ('WIDENING', '3260f35f5a9a3fcaa5c805aa2f594c13', 1, ',orders,customer_id', 0);
REPLACE INTO idgen_migration VALUES ('WIDENING', '13486b8e7b5b38c3b9339193dc5256c4', 1, ',orders,id', 0);
REPLACE INTO idgen_migration VALUES ('WIDENING', '3825e595d2543a90870073d7ee03cccf', 1, ',order_lines,id', 0);
REPLACE INTO idgen_migration VALUES ('WIDENING', 'f73f369fc5c73726a5c9f02cd24b3edf', 1, ',order_lines,order_id', 0);
REPLACE INTO idgen_migration VALUES ('DROPPED_FOREIGN_KEY', '8015fd53b70936348d6e712e15996b8b', 1, ',orders,orders_customer,,customers,,RESTRICT,RESTRICT,customer_id,id', 0);
REPLACE INTO idgen_migration VALUES ('DROPPED_FOREIGN_KEY', '89486bc3732431a8b9df8d681f06751f', 1, ',order_lines,order_lines_order,,orders,,RESTRICT,CASCADE,order_id,id', 0);
ALTER TABLE `order_lines` DROP FOREIGN KEY `order_lines_order`;
ALTER TABLE `orders` DROP FOREIGN KEY `orders_customer`;
ALTER TABLE `customers` MODIFY `id` bigint NOT NULL AUTO_INCREMENT;
ALTER TABLE `orders` MODIFY `customer_id` bigint NOT NULL, MODIFY `id` bigint NOT NULL AUTO_INCREMENT, DROP KEY `orders_customer`, ADD KEY `orders_customer` (`customer_id`);
ALTER TABLE `order_lines` MODIFY `id` bigint NOT NULL AUTO_INCREMENT, MODIFY `order_id` bigint NOT NULL, DROP KEY `order_lines_order`, ADD KEY `order_lines_order` (`order_id`);
ALTER TABLE `order_lines` ADD CONSTRAINT `order_lines_order` FOREIGN KEY (`order_id`) REFERENCES `orders` (`id`) ON DELETE CASCADE;
ALTER TABLE `orders` ADD CONSTRAINT `orders_customer` FOREIGN KEY (`customer_id`) REFERENCES `customers` (`id`);
DELETE FROM idgen_migration WHERE kind IN ('WIDENING', 'DROPPED_FOREIGN_KEY');
UNLOCK TABLES;
SET foreign_key_checks = @idgen_foreign_key_checks,
    lock_wait_timeout = @idgen_lock_wait_timeout,
    sql_mode = @idgen_sql_mode;

-- Let IDENTITY and @SnowflakeId instances write side by side.
-- Locks customers for a moment.
-- Locks order_lines for a moment.
-- Locks orders for a moment.
SET @idgen_foreign_key_checks = @@foreign_key_checks, foreign_key_checks = 0,
    @idgen_lock_wait_timeout = @@lock_wait_timeout, lock_wait_timeout = 5,
    @idgen_sql_mode = @@sql_mode, sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION';
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
REPLACE INTO idgen_migration VALUES ('GUARDED', '2b2dd61bb594373d89088acbc70694ad', 1, ',customers,id,CEILING', (SELECT COALESCE(MAX(auto_increment - 1), 0) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'customers' AND auto_increment < 1099511627776));
LOCK TABLES `customers` WRITE;
ALTER TABLE `customers` AUTO_INCREMENT = 9000000000000000000;
UNLOCK TABLES;
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
REPLACE INTO idgen_migration VALUES ('GUARDED', '3825e595d2543a90870073d7ee03cccf', 1, ',order_lines,id,CEILING', (SELECT COALESCE(MAX(auto_increment - 1), 0) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'order_lines' AND auto_increment < 1099511627776));
LOCK TABLES `order_lines` WRITE;
ALTER TABLE `order_lines` AUTO_INCREMENT = 9000000000000000000;
UNLOCK TABLES;
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
REPLACE INTO idgen_migration VALUES ('GUARDED', '13486b8e7b5b38c3b9339193dc5256c4', 1, ',orders,id,CEILING', (SELECT COALESCE(MAX(auto_increment - 1), 0) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'orders' AND auto_increment < 1099511627776));
LOCK TABLES `orders` WRITE;
ALTER TABLE `orders` AUTO_INCREMENT = 9000000000000000000;
UNLOCK TABLES;
SET foreign_key_checks = @idgen_foreign_key_checks,
    lock_wait_timeout = @idgen_lock_wait_timeout,
    sql_mode = @idgen_sql_mode;

-- Remove auto-increment. From here on an insert without an id fails.
-- Locks customers for a moment.
-- Locks order_lines for a moment.
-- Locks orders for a moment.
SET @idgen_foreign_key_checks = @@foreign_key_checks, foreign_key_checks = 0,
    @idgen_lock_wait_timeout = @@lock_wait_timeout, lock_wait_timeout = 5,
    @idgen_sql_mode = @@sql_mode, sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION';
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
REPLACE INTO idgen_migration VALUES ('FINISHED', '2b2dd61bb594373d89088acbc70694ad', 1, ',customers,id,CEILING', (SELECT auto_increment - 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'customers'));
LOCK TABLES `customers` WRITE;
ALTER TABLE `customers` MODIFY `id` bigint NOT NULL;
UNLOCK TABLES;
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
REPLACE INTO idgen_migration VALUES ('FINISHED', '3825e595d2543a90870073d7ee03cccf', 1, ',order_lines,id,CEILING', (SELECT auto_increment - 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'order_lines'));
LOCK TABLES `order_lines` WRITE;
ALTER TABLE `order_lines` MODIFY `id` bigint NOT NULL;
UNLOCK TABLES;
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
REPLACE INTO idgen_migration VALUES ('FINISHED', '13486b8e7b5b38c3b9339193dc5256c4', 1, ',orders,id,CEILING', (SELECT auto_increment - 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'orders'));
LOCK TABLES `orders` WRITE;
ALTER TABLE `orders` MODIFY `id` bigint NOT NULL;
UNLOCK TABLES;
SET foreign_key_checks = @idgen_foreign_key_checks,
    lock_wait_timeout = @idgen_lock_wait_timeout,
    sql_mode = @idgen_sql_mode;
