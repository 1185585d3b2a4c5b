-- Make the whole family BIGINT. Rows keep their ids.
-- Blocks reads and writes of author, book while they are copied.
SET @idgen_foreign_key_checks = @@foreign_key_checks, foreign_key_checks = 0,
    @idgen_lock_wait_timeout = @@lock_wait_timeout, lock_wait_timeout = 5,
    @idgen_sql_mode = @@sql_mode, sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION';
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
LOCK TABLES `author` WRITE, `book` WRITE, `idgen_migration` WRITE;
REPLACE INTO idgen_migration VALUES ('WIDENING', '3ae4016434d23a7c9d09a05f18d30f02', 1, ',author,id', 0);
REPLACE INTO idgen_migration VALUES ('WIDENING', '9de509b37b613b489ed1f0872eabe7ad', 1, ',book,author_id', 0);
REPLACE INTO idgen_migration VALUES ('WIDENING', '754cd4573fa93ef6a20ba370b0c2368a', 1, ',book,id', 0);
REPLACE INTO idgen_migration VALUES ('DROPPED_FOREIGN_KEY', '8950ea54d68c33af970f0067b1d610f7', 1, ',book,book_author,,author,,RESTRICT,CASCADE,author_id,id', 0);
ALTER TABLE `book` DROP FOREIGN KEY `book_author`;
ALTER TABLE `author` MODIFY `id` bigint NOT NULL AUTO_INCREMENT;
ALTER TABLE `book` MODIFY `author_id` bigint NOT NULL, MODIFY `id` bigint NOT NULL AUTO_INCREMENT, DROP KEY `book_author`, ADD KEY `book_author` (`author_id`);
ALTER TABLE `book` ADD CONSTRAINT `book_author` FOREIGN KEY (`author_id`) REFERENCES `author` (`id`) ON DELETE CASCADE;
DELETE FROM idgen_migration WHERE kind IN ('WIDENING', 'DROPPED_FOREIGN_KEY');
UNLOCK TABLES;
SET foreign_key_checks = @idgen_foreign_key_checks,
    lock_wait_timeout = @idgen_lock_wait_timeout,
    sql_mode = @idgen_sql_mode;

-- Let IDENTITY and @SnowflakeId instances write side by side.
-- Locks author for a moment.
-- Locks book for a moment.
SET @idgen_foreign_key_checks = @@foreign_key_checks, foreign_key_checks = 0,
    @idgen_lock_wait_timeout = @@lock_wait_timeout, lock_wait_timeout = 5,
    @idgen_sql_mode = @@sql_mode, sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION';
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
REPLACE INTO idgen_migration VALUES ('GUARDED', '3ae4016434d23a7c9d09a05f18d30f02', 1, ',author,id,TICKET', (SELECT COALESCE(MAX(auto_increment - 1), 0) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'author' AND auto_increment < 1099511627776));
CREATE TABLE IF NOT EXISTS `idgen_ticket_author` (id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY) ENGINE=InnoDB;
LOCK TABLES `author` WRITE, `idgen_ticket_author` WRITE;
REPLACE INTO `idgen_ticket_author` VALUES (GREATEST((SELECT COALESCE(MAX(auto_increment - 1), 0) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'author' AND auto_increment < 1099511627776), (SELECT COALESCE(MAX(`id`), 0) FROM `author` WHERE `id` < 1099511627776)));
DELETE FROM `idgen_ticket_author`;
DELIMITER $$
CREATE TRIGGER `idgen_guard_author` BEFORE INSERT ON `author` FOR EACH ROW BEGIN
  IF NEW.`id` IS NULL OR NEW.`id` = 0 THEN
    INSERT INTO `idgen_ticket_author` VALUES (NULL);
    SET NEW.`id` = LAST_INSERT_ID();
    DELETE FROM `idgen_ticket_author` WHERE id = NEW.`id`;
  ELSEIF NEW.`id` BETWEEN 1 AND 1099511627775 THEN
    INSERT INTO `idgen_ticket_author` VALUES (NEW.`id`);
    DELETE FROM `idgen_ticket_author` WHERE id = NEW.`id`;
  END IF;
END$$
DELIMITER ;
ALTER TABLE `idgen_ticket_author` COMMENT = 'idgen guards author';
UNLOCK TABLES;
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
REPLACE INTO idgen_migration VALUES ('GUARDED', '754cd4573fa93ef6a20ba370b0c2368a', 1, ',book,id,TICKET', (SELECT COALESCE(MAX(auto_increment - 1), 0) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'book' AND auto_increment < 1099511627776));
CREATE TABLE IF NOT EXISTS `idgen_ticket_book` (id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY) ENGINE=InnoDB;
LOCK TABLES `book` WRITE, `idgen_ticket_book` WRITE;
REPLACE INTO `idgen_ticket_book` VALUES (GREATEST((SELECT COALESCE(MAX(auto_increment - 1), 0) FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'book' AND auto_increment < 1099511627776), (SELECT COALESCE(MAX(`id`), 0) FROM `book` WHERE `id` < 1099511627776)));
DELETE FROM `idgen_ticket_book`;
DELIMITER $$
CREATE TRIGGER `idgen_guard_book` BEFORE INSERT ON `book` FOR EACH ROW BEGIN
  IF NEW.`id` IS NULL OR NEW.`id` = 0 THEN
    INSERT INTO `idgen_ticket_book` VALUES (NULL);
    SET NEW.`id` = LAST_INSERT_ID();
    DELETE FROM `idgen_ticket_book` WHERE id = NEW.`id`;
  ELSEIF NEW.`id` BETWEEN 1 AND 1099511627775 THEN
    INSERT INTO `idgen_ticket_book` VALUES (NEW.`id`);
    DELETE FROM `idgen_ticket_book` WHERE id = NEW.`id`;
  END IF;
END$$
DELIMITER ;
ALTER TABLE `idgen_ticket_book` COMMENT = 'idgen guards book';
UNLOCK TABLES;
SET foreign_key_checks = @idgen_foreign_key_checks,
    lock_wait_timeout = @idgen_lock_wait_timeout,
    sql_mode = @idgen_sql_mode;
