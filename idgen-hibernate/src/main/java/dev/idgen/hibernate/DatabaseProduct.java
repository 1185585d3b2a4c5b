package dev.idgen.hibernate;

import java.sql.Connection;
import java.sql.SQLException;

/** The databases for which the schema check needs specific queries. */
enum DatabaseProduct {
    POSTGRESQL,
    /** Includes MariaDB. */
    MYSQL,
    H2,
    SQLITE,
    OTHER;

    static DatabaseProduct detectProduct(Connection connection) throws SQLException {
        return switch (connection.getMetaData().getDatabaseProductName()) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "H2" -> H2;
            case "SQLite" -> SQLITE;
            default -> OTHER;
        };
    }
}
