package dev.idgen.migrate.testing;

import dev.idgen.testing.Server;

/** Schemas that contain every kind of object and attribute that a widen must preserve. */
public final class TestSchemas {
    private static final String[] POSTGRESQL = {
        "CREATE TABLE users (id int GENERATED ALWAYS AS IDENTITY (START 5 CACHE 2) PRIMARY KEY, boss int REFERENCES users ON DELETE SET NULL,"
                + " name text, touched int NOT NULL DEFAULT 0, CONSTRAINT not_own_boss CHECK (boss <> id), UNIQUE (name, id))",
        "CREATE TABLE posts (id serial PRIMARY KEY, \"The Author\" int NOT NULL DEFAULT 5, title text, CONSTRAINT \"by whom\" FOREIGN KEY"
                + " (\"The Author\") REFERENCES users ON UPDATE CASCADE ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED) WITH (fillfactor = 80)",
        "CREATE UNIQUE INDEX recent ON posts (\"The Author\" DESC, id) INCLUDE (title) WITH (fillfactor = 70)",
        "CREATE INDEX shard ON posts ((id % 8)) WHERE title <> 'id'",
        "ALTER TABLE posts CLUSTER ON recent, REPLICA IDENTITY USING INDEX recent, ALTER \"The Author\" SET STATISTICS 500,"
                + " ALTER \"The Author\" SET (n_distinct = 7)",
        "CREATE STATISTICS pairs ON id, \"The Author\" FROM posts",
        "CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.touched = NEW.touched + 1; RETURN NEW; END'",
        "CREATE TRIGGER touches BEFORE UPDATE ON users FOR EACH ROW EXECUTE FUNCTION touch()",
        "CREATE TRIGGER new_boss BEFORE UPDATE OF boss ON users FOR EACH ROW WHEN (NEW.boss > 0) EXECUTE FUNCTION touch()",
        "ALTER TABLE users DISABLE TRIGGER new_boss, ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY own ON users AS RESTRICTIVE FOR UPDATE TO pg_monitor USING (id > 0) WITH CHECK (boss > 0)",
        "CREATE RULE keep_first AS ON DELETE TO posts WHERE OLD.id = -1 DO INSTEAD NOTHING",
        "CREATE VIEW named WITH (security_barrier) AS SELECT id, name FROM users WHERE name <> 'a\\b;${c}' WITH LOCAL CHECK OPTION",
        "ALTER VIEW named ALTER name SET DEFAULT 'nobody'",
        "CREATE SCHEMA reports",
        "CREATE VIEW reports.\"Just Names\" AS SELECT name FROM named",
        "ALTER VIEW reports.\"Just Names\" OWNER TO pg_monitor",
        "CREATE TRIGGER instead INSTEAD OF UPDATE ON reports.\"Just Names\" FOR EACH ROW EXECUTE FUNCTION touch()",
        "CREATE MATERIALIZED VIEW counts AS SELECT \"The Author\", count(*) FROM posts GROUP BY 1 WITH NO DATA",
        "CREATE UNIQUE INDEX counts_key ON counts (\"The Author\")",
        "GRANT SELECT ON named, posts TO pg_monitor WITH GRANT OPTION",
        "GRANT UPDATE (name) ON named TO PUBLIC",
        "GRANT SELECT (id), UPDATE (boss) ON users TO pg_monitor",
        "GRANT USAGE ON users_id_seq, posts_id_seq TO pg_monitor",
        "ALTER DEFAULT PRIVILEGES GRANT DELETE ON TABLES TO PUBLIC",
        "COMMENT ON COLUMN users.id IS 'it''s the key'",
        "COMMENT ON SEQUENCE users_id_seq IS 'sequence'",
        "COMMENT ON VIEW named IS 'view'",
        "COMMENT ON COLUMN named.id IS 'view column'",
        "COMMENT ON INDEX shard IS 'index'",
        "COMMENT ON INDEX counts_key IS 'view index'",
        "COMMENT ON CONSTRAINT \"by whom\" ON posts IS 'foreign key'",
        "COMMENT ON CONSTRAINT users_pkey ON users IS 'primary key'",
        "COMMENT ON CONSTRAINT not_own_boss ON users IS 'check'",
        "COMMENT ON TRIGGER new_boss ON users IS 'trigger'",
        "COMMENT ON POLICY own ON users IS 'policy'",
        "INSERT INTO users (name, boss) VALUES ('a', NULL), ('b', 5)",
        "INSERT INTO posts (\"The Author\", title) VALUES (5, 'x'), (6, NULL)"
    };

    private static final String[] MYSQL = {
        "CREATE TABLE kinds (code VARCHAR(9) PRIMARY KEY)",
        "CREATE TABLE users (id MEDIUMINT UNSIGNED AUTO_INCREMENT COMMENT 'it''s a \\\\ (key), AUTO_INCREMENT', boss MEDIUMINT UNSIGNED,"
                + " name VARCHAR(20) COLLATE utf8mb4_bin, kind VARCHAR(9), touched INT NOT NULL DEFAULT 0, picture BLOB, score FLOAT,"
                + " changed TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6),"
                + " shout VARCHAR(20) AS (UPPER(name)) VIRTUAL, PRIMARY KEY (id), UNIQUE KEY by_name (name), CHECK (touched >= 0),"
                + " FOREIGN KEY (boss) REFERENCES users (id) ON DELETE SET NULL,"
                + " FOREIGN KEY (kind) REFERENCES kinds (code) ON UPDATE CASCADE) COMMENT 'people'",
        "CREATE TABLE posts (id INT AUTO_INCREMENT PRIMARY KEY, `The Author` MEDIUMINT UNSIGNED NOT NULL DEFAULT 5, editor MEDIUMINT UNSIGNED INVISIBLE,"
                + " title VARCHAR(20), FOREIGN KEY (`The Author`) REFERENCES users (id) ON DELETE RESTRICT ON UPDATE NO ACTION,"
                + " CONSTRAINT `by whom` FOREIGN KEY (editor) REFERENCES users (id) ON DELETE CASCADE,"
                + " KEY recent (title(5), id DESC) COMMENT 'index') AUTO_INCREMENT = 700",
        "CREATE TABLE tags (post INT, tag VARBINARY(9), at DATETIME(3), PRIMARY KEY (tag, at, post), FOREIGN KEY (post) REFERENCES posts (id))",
        "CREATE TRIGGER touches BEFORE UPDATE ON users FOR EACH ROW SET NEW.touched = NEW.touched + 1",
        "CREATE TRIGGER `a first` BEFORE UPDATE ON users FOR EACH ROW PRECEDES touches BEGIN SET NEW.name = CONCAT(NEW.name, 'é''\\\\'); END",
        "CREATE VIEW named AS SELECT id, name FROM users",
        "INSERT INTO kinds VALUES ('k')",
        "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'",
        "INSERT INTO users (id, name, boss, kind, picture, score) VALUES (0, 'zero', NULL, 'k', x'00ff', 0.1), (5, 'a', 0, NULL, NULL, NULL), (6, 'A', 5, 'k', '', 1e30)",
        "INSERT INTO posts (`The Author`, title) VALUES (5, 'x'), (6, NULL)",
        "INSERT INTO tags VALUES (700, x'ff27', '2020-01-01 00:00:00.5'), (701, '', '2020-01-01')",
        "INSERT INTO posts (id) VALUES (900)",
        "DELETE FROM posts WHERE id = 900"
    };

    private static final String[] H2 = {
        "CREATE TABLE users (id SERIAL_KEY COMMENT 'the key', boss INT, name VARCHAR(9), CONSTRAINT self FOREIGN KEY (boss) REFERENCES users,"
                + " CONSTRAINT not_own_boss CHECK (boss <> id))",
        "CREATE TABLE posts (id SERIAL_KEY, \"The Author\" INT DEFAULT 5 NOT NULL,"
                + " CONSTRAINT \"by whom\" FOREIGN KEY (\"The Author\") REFERENCES users ON DELETE CASCADE)",
        "CREATE INDEX recent ON posts (\"The Author\" DESC, id)",
        "CREATE VIEW named AS SELECT id, name FROM users",
        "CREATE ROLE readers",
        "GRANT SELECT ON users, named TO readers",
        "COMMENT ON TABLE users IS 'people'",
        "COMMENT ON INDEX recent IS 'index'",
        "COMMENT ON CONSTRAINT self IS 'constraint'",
        "INSERT INTO users (name) VALUES ('a')",
        "INSERT INTO posts (\"The Author\") VALUES (1)"
    };

    private TestSchemas() {}

    public static String buildAfterUpdateTrigger(Server server, String table, String statement) {
        String trigger = "CREATE TRIGGER counts AFTER UPDATE ON " + table + " FOR EACH ROW ";
        return server == Server.POSTGRESQL
                ? "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN " + statement
                        + "; RETURN NULL; END'; " + trigger + "EXECUTE FUNCTION f()"
                : trigger + statement;
    }

    public static String[] getStatements(Server server) {
        return switch (server) {
            case POSTGRESQL -> POSTGRESQL;
            case H2 -> H2;
            case MYSQL, MARIADB -> MYSQL;
        };
    }
}
