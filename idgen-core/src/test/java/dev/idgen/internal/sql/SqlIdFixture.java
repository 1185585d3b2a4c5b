package dev.idgen.internal.sql;

import dev.idgen.IdLayout;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** One database with an open connection, in which a test installs and calls the functions. */
abstract class SqlIdFixture {
    TestDatabase database;
    Connection connection;

    void openDatabase(Server server) throws SQLException {
        database = server.newDatabase();
        connection = database.dataSource().getConnection();
    }

    @AfterEach
    void dropDatabase() throws SQLException {
        if (database != null) {
            connection.close();
            database.close();
        }
    }

    SqlProduct getProduct() {
        return switch (database.server()) {
            case POSTGRESQL -> SqlProduct.POSTGRESQL;
            case MYSQL, MARIADB -> SqlProduct.MYSQL;
            case H2 -> SqlProduct.H2;
        };
    }

    void install(IdLayout layout) throws SQLException {
        install(new SqlIdInstaller(layout, "default", null), false);
    }

    void install(SqlIdInstaller installer, boolean mayReplace, SqlIdInstaller.KeyColumn... keys) throws SQLException {
        for (String sql : installer.buildStatements(getProduct(), mayReplace, List.of(keys))) {
            execute(sql);
        }
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    long queryLong(String sql) throws SQLException {
        return queryLongs(connection, sql).getFirst();
    }

    long nextId() throws SQLException {
        return queryLong("SELECT idgen_next_id()");
    }

    static List<Long> queryLongs(Connection connection, String sql) throws SQLException {
        List<Long> values = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            while (row.next()) {
                values.add(row.getLong(1));
            }
        }
        return values;
    }
}
