<?xml version="1.0" encoding="UTF-8"?>
<databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://www.liquibase.org/xml/ns/dbchangelog http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-latest.xsd">
  <changeSet id="finish_author_book" author="idgen-migrate">
    <!-- Remove auto-increment. From here on an insert without an id fails. Locks AUTHOR. Locks BOOK. -->
    <sql splitStatements="false" stripComments="false"><![CDATA[CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject))]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[MERGE INTO idgen_migration KEY (kind, subject) VALUES ('FINISHED', '6ec1ace8cda13c5baf5a6a9c372d7f78', 1, ',AUTHOR,ID,1,1,1,9223372036854775807,32,false', (SELECT COALESCE(IDENTITY_BASE - 1, IDENTITY_MAXIMUM) FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = CURRENT_SCHEMA AND TABLE_NAME = 'AUTHOR' AND COLUMN_NAME = 'ID'))]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[ALTER TABLE "AUTHOR" ALTER COLUMN "ID" DROP IDENTITY]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject))]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[MERGE INTO idgen_migration KEY (kind, subject) VALUES ('FINISHED', '68662a4dbb073e2dbb1c8fa06d61a79e', 1, ',BOOK,ID,1,1,1,9223372036854775807,32,false', (SELECT COALESCE(IDENTITY_BASE - 1, IDENTITY_MAXIMUM) FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = CURRENT_SCHEMA AND TABLE_NAME = 'BOOK' AND COLUMN_NAME = 'ID'))]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[ALTER TABLE "BOOK" ALTER COLUMN "ID" DROP IDENTITY]]></sql>
  </changeSet>
</databaseChangeLog>
