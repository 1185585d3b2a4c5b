package dev.idgen.spring.internal.r2dbc;

import dev.idgen.spring.internal.r2dbc.BufferedRows.BufferedRow;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.R2dbcException;
import io.r2dbc.spi.Result;
import io.r2dbc.spi.Statement;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.reactivestreams.Publisher;
import org.springframework.r2dbc.core.binding.BindMarkers;
import org.springframework.r2dbc.core.binding.BindMarkersFactory;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** An R2DBC connection with JDBC's blocking calls, placeholders, transactions and exceptions. */
final class BlockingConnection {
    /** Equal to the network timeout of the store's JDBC connections. */
    private static final Duration TIMEOUT = Duration.ofSeconds(12);

    /** Also matches quoted text, in which a question mark is not a placeholder. */
    private static final Pattern PLACEHOLDER = Pattern.compile("'[^']*'|\"[^\"]*\"|`[^`]*`|\\?");

    private final Connection connection;
    private final BindMarkersFactory markersFactory;
    private boolean autoCommit = true;
    private boolean inTransaction;
    private boolean restoreManualCommit;
    private boolean closed;

    BlockingConnection(ConnectionFactory factory, BindMarkersFactory markersFactory) throws SQLException {
        this.connection = awaitAll(factory.create()).getFirst();
        this.markersFactory = markersFactory;
    }

    List<BufferedRow> queryRows(String sql, List<Object> parameters) throws SQLException {
        return awaitAll(executeStatement(sql, parameters).concatMap(result -> result.map(BufferedRow::copyOf)));
    }

    int executeUpdate(String sql, List<Object> parameters) throws SQLException {
        return awaitAll(executeStatement(sql, parameters).concatMap(Result::getRowsUpdated)).stream()
                .mapToInt(Math::toIntExact)
                .sum();
    }

    private Flux<Result> executeStatement(String sql, List<Object> parameters) throws SQLException {
        if (!autoCommit && !inTransaction) {
            inTransaction = true;
            awaitAll(connection.beginTransaction());
        } else if (autoCommit && !connection.isAutoCommit()) {
            // A pool can be configured without auto-commit, and an uncommitted lease would be rolled back.
            restoreManualCommit = true;
            awaitAll(connection.setAutoCommit(true));
        }
        BindMarkers markers = markersFactory.create();
        String nativeSql = PLACEHOLDER
                .matcher(sql)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group().equals("?") ? markers.next().getPlaceholder() : match.group()));
        return Flux.defer(() -> {
            Statement statement = connection.createStatement(nativeSql);
            for (int i = 0; i < parameters.size(); i++) {
                statement.bind(i, parameters.get(i));
            }
            return Flux.<Result>from(statement.execute());
        });
    }

    boolean isAutoCommit() {
        return autoCommit;
    }

    void setAutoCommit(boolean autoCommit) throws SQLException {
        if (autoCommit) {
            endTransaction(true);
        }
        this.autoCommit = autoCommit;
    }

    void endTransaction(boolean commit) throws SQLException {
        if (inTransaction) {
            inTransaction = false;
            awaitAll(commit ? connection.commitTransaction() : connection.rollbackTransaction());
        }
    }

    boolean isClosed() {
        return closed;
    }

    /** Does not wait, so that an interrupted thread still returns the connection to its pool. */
    void close() {
        closed = true;
        Mono<Void> restoration = restoreManualCommit ? Mono.from(connection.setAutoCommit(false)) : Mono.empty();
        restoration
                .onErrorComplete()
                .then(Mono.defer(() -> Mono.from(connection.close())))
                .onErrorComplete()
                .subscribe();
    }

    private static <T> List<T> awaitAll(Publisher<T> publisher) throws SQLException {
        try {
            return Objects.requireNonNull(
                    Flux.from(publisher).collectList().timeout(TIMEOUT).block());
        } catch (RuntimeException e) {
            throw switch (Exceptions.unwrap(e)) {
                case R2dbcException cause ->
                    new SQLException(cause.getMessage(), cause.getSqlState(), cause.getErrorCode(), cause);
                case TimeoutException cause ->
                    new SQLTimeoutException("The R2DBC call timed out after " + TIMEOUT.toSeconds() + " s.", cause);
                case Throwable cause -> new SQLException(cause.toString(), cause);
            };
        }
    }
}
