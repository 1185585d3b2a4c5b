-- Remove auto-increment. From here on an insert without an id fails.
-- Locks author for a moment.
-- Locks book for a moment.
SET @idgen_foreign_key_checks = @@foreign_key_checks, foreign_key_checks = 0,
    @idgen_lock_wait_timeout = @@lock_wait_timeout, lock_wait_timeout = 5,
    @idgen_sql_mode = @@sql_mode, sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION';
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
REPLACE INTO idgen_migration VALUES ('FINISHED', '3ae4016434d23a7c9d09a05f18d30f02', 1, ',author,id,TICKET', (SELECT auto_increment - 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'idgen_ticket_author'));
LOCK TABLES `author` WRITE;
ALTER TABLE `author` MODIFY `id` bigint(20) NOT NULL;
UNLOCK TABLES;
LOCK TABLES `author` WRITE, `idgen_ticket_author` WRITE;
ALTER TABLE `idgen_ticket_author` COMMENT = '';
DROP TRIGGER IF EXISTS `idgen_guard_author`;
UNLOCK TABLES;
DROP TABLE `idgen_ticket_author`;
CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject));
REPLACE INTO idgen_migration VALUES ('FINISHED', '754cd4573fa93ef6a20ba370b0c2368a', 1, ',book,id,TICKET', (SELECT auto_increment - 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'idgen_ticket_book'));
LOCK TABLES `book` WRITE;
ALTER TABLE `book` MODIFY `id` bigint(20) NOT NULL;
UNLOCK TABLES;
LOCK TABLES `book` WRITE, `idgen_ticket_book` WRITE;
ALTER TABLE `idgen_ticket_book` COMMENT = '';
DROP TRIGGER IF EXISTS `idgen_guard_book`;
UNLOCK TABLES;
DROP TABLE `idgen_ticket_book`;
SET foreign_key_checks = @idgen_foreign_key_checks,
    lock_wait_timeout = @idgen_lock_wait_timeout,
    sql_mode = @idgen_sql_mode;
