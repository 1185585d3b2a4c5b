<?xml version="1.0" encoding="UTF-8"?>
<databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://www.liquibase.org/xml/ns/dbchangelog http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-latest.xsd">
  <changeSet id="finish_author_book" author="idgen-migrate">
    <!-- Remove auto-increment. From here on an insert without an id fails. Locks author for a moment. Locks book for a moment. -->
    <sql splitStatements="false" stripComments="false"><![CDATA[SET @idgen_foreign_key_checks = @@foreign_key_checks, foreign_key_checks = 0,
    @idgen_lock_wait_timeout = @@lock_wait_timeout, lock_wait_timeout = 5,
    @idgen_sql_mode = @@sql_mode, sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION']]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject))]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[REPLACE INTO idgen_migration VALUES ('FINISHED', '3ae4016434d23a7c9d09a05f18d30f02', 1, ',author,id,TICKET', (SELECT auto_increment - 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'idgen_ticket_author'))]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[LOCK TABLES `author` WRITE]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[ALTER TABLE `author` MODIFY `id` bigint(20) NOT NULL]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[UNLOCK TABLES]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[LOCK TABLES `author` WRITE, `idgen_ticket_author` WRITE]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[ALTER TABLE `idgen_ticket_author` COMMENT = '']]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[DROP TRIGGER IF EXISTS `idgen_guard_author`]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[UNLOCK TABLES]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[DROP TABLE `idgen_ticket_author`]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject))]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[REPLACE INTO idgen_migration VALUES ('FINISHED', '754cd4573fa93ef6a20ba370b0c2368a', 1, ',book,id,TICKET', (SELECT auto_increment - 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = 'idgen_ticket_book'))]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[LOCK TABLES `book` WRITE]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[ALTER TABLE `book` MODIFY `id` bigint(20) NOT NULL]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[UNLOCK TABLES]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[LOCK TABLES `book` WRITE, `idgen_ticket_book` WRITE]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[ALTER TABLE `idgen_ticket_book` COMMENT = '']]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[DROP TRIGGER IF EXISTS `idgen_guard_book`]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[UNLOCK TABLES]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[DROP TABLE `idgen_ticket_book`]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[SET foreign_key_checks = @idgen_foreign_key_checks,
    lock_wait_timeout = @idgen_lock_wait_timeout,
    sql_mode = @idgen_sql_mode]]></sql>
  </changeSet>
</databaseChangeLog>
