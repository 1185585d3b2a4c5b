package dev.idgen.spring.internal.r2dbc;

import static dev.idgen.spring.internal.r2dbc.JdbcProxies.createProxy;
import static dev.idgen.spring.internal.r2dbc.JdbcProxies.createUnsupportedException;

import io.r2dbc.spi.ConnectionFactory;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.r2dbc.core.binding.BindMarkersFactory;
import org.springframework.r2dbc.core.binding.BindMarkersFactoryResolver;

/** Lets the JDBC lease store run on a {@link ConnectionFactory}. Its calls block only the generator's own threads. */
public final class R2dbcDataSource {
    private static final Set<String> SUPPORTED_PRODUCTS = Set.of("PostgreSQL", "MySQL", "MariaDB", "H2");

    private final ConnectionFactory factory;
    private final BindMarkersFactory markersFactory;
    private final String productName;
    private volatile @Nullable String cachedVersion;

    private R2dbcDataSource(ConnectionFactory factory) {
        this.factory = factory;
        this.markersFactory = BindMarkersFactoryResolver.resolve(factory);
        this.productName = factory.getMetadata().getName();
    }

    /** Returns null for a database whose lease table is not supported over R2DBC. */
    public static @Nullable DataSource wrapIfSupported(ConnectionFactory factory) {
        if (!SUPPORTED_PRODUCTS.contains(factory.getMetadata().getName())) {
            return null;
        }
        R2dbcDataSource source = new R2dbcDataSource(factory);
        return createProxy(DataSource.class, (name, _) -> {
            if (!name.equals("getConnection")) {
                throw createUnsupportedException(name);
            }
            return source.openConnection();
        });
    }

    private Connection openConnection() throws SQLException {
        BlockingConnection connection = new BlockingConnection(factory, markersFactory);
        return createProxy(Connection.class, (name, arguments) -> {
            switch (name) {
                case "setAutoCommit" -> connection.setAutoCommit((Boolean) arguments.getFirst());
                case "commit", "rollback" -> connection.endTransaction(name.equals("commit"));
                case "close" -> connection.close();
                case "setNetworkTimeout" -> {} // BlockingConnection has a fixed timeout.
                default -> {
                    return switch (name) {
                        case "prepareStatement" -> prepareStatement(connection, (String) arguments.getFirst());
                        case "createStatement" -> createStatement(connection);
                        case "getMetaData" -> createMetadata(connection);
                        case "getAutoCommit" -> connection.isAutoCommit();
                        case "isClosed" -> connection.isClosed();
                        case "getNetworkTimeout" -> 0;
                        default -> throw createUnsupportedException(name);
                    };
                }
            }
            return null;
        });
    }

    private static Statement createStatement(BlockingConnection connection) {
        return createProxy(Statement.class, (name, arguments) -> switch (name) {
            case "executeQuery" ->
                BufferedRows.createResultSet(connection.queryRows((String) arguments.getFirst(), List.of()));
            default -> invokeCommonStatementMethod(name);
        });
    }

    private static @Nullable Object invokeCommonStatementMethod(String name) throws SQLException {
        return switch (name) {
            case "getQueryTimeout" -> 0;
            case "setQueryTimeout", "close" -> null;
            default -> throw createUnsupportedException(name);
        };
    }

    private static PreparedStatement prepareStatement(BlockingConnection connection, String sql) {
        List<Object> parameters = new ArrayList<>();
        return createProxy(PreparedStatement.class, (name, arguments) -> switch (name) {
            case "setObject" -> {
                parameters.add((Integer) arguments.getFirst() - 1, arguments.get(1));
                yield null;
            }
            case "executeQuery" -> BufferedRows.createResultSet(connection.queryRows(sql, parameters));
            case "executeUpdate" -> connection.executeUpdate(sql, parameters);
            case "execute" -> {
                connection.executeUpdate(sql, parameters);
                yield false;
            }
            default -> invokeCommonStatementMethod(name);
        });
    }

    private DatabaseMetaData createMetadata(BlockingConnection connection) {
        return createProxy(DatabaseMetaData.class, (name, arguments) -> switch (name) {
            case "getDatabaseProductName" -> productName;
            case "getDatabaseProductVersion" -> getVersion(connection);
            case "getIdentifierQuoteString" ->
                productName.equals("MySQL") || productName.equals("MariaDB") ? "`" : "\"";
            case "getURL" ->
                productName.equals("H2") && queryValue(connection, "SELECT DATABASE_PATH()") == null
                        ? "jdbc:h2:mem:"
                        : null;
            case "getTables" ->
                BufferedRows.createResultSet(connection.queryRows(
                        "SELECT table_schema AS table_schem, table_name FROM information_schema.tables"
                                + " WHERE table_type = 'BASE TABLE' AND table_schema = ?",
                        List.of(arguments.get(1))));
            default -> throw createUnsupportedException(name);
        });
    }

    /** Only the server's own version text distinguishes MariaDB from MySQL, because each driver connects to both. */
    private String getVersion(BlockingConnection connection) throws SQLException {
        String version = cachedVersion;
        if (version == null) {
            version = Objects.toString(queryValue(connection, "SELECT VERSION()"));
            cachedVersion = version;
        }
        return version;
    }

    private static @Nullable Object queryValue(BlockingConnection connection, String sql) throws SQLException {
        return connection.queryRows(sql, List.of()).getFirst().values().getFirst();
    }
}
