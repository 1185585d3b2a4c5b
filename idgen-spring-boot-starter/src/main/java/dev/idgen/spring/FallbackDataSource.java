package dev.idgen.spring;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.idgen.internal.util.DaemonThreads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/**
 * The lease store's data source. It uses the application's HikariCP pool, and a fallback pool of one connection while the
 * application's pool is exhausted. Otherwise threads that hold every connection and wait for a lease would deadlock.
 *
 * <p>Both pools must reach the same lease table. The fallback pool therefore copies the application pool's entire
 * configuration, and is not used with a data source that might route or modify connections.
 */
final class FallbackDataSource extends DelegatingDataSource {
    private static final long IDLE_TIMEOUT_MILLIS = 10_000;

    private final HikariDataSource applicationPool;
    private @Nullable HikariDataSource fallbackPool;
    private volatile boolean connectedBefore;

    /** The threads that are about to borrow from the fallback pool. HikariCP leaks a pool that is closed as it starts. */
    private int pendingBorrowerCount;

    private boolean closed;

    private FallbackDataSource(HikariDataSource applicationPool) {
        super(applicationPool);
        this.applicationPool = applicationPool;
    }

    /**
     * Returns a data source with a fallback pool if {@code dataSource} is a HikariCP pool, and otherwise {@code dataSource}.
     *
     * @param closeActionRegistry receives the action that closes the fallback pool
     */
    static DataSource wrapIfSupported(DataSource dataSource, Consumer<Runnable> closeActionRegistry) {
        DataSource target = dataSource;
        // Compares exact classes, because a subclass might route or modify connections.
        while (target != null
                && (target.getClass() == LazyConnectionDataSourceProxy.class
                        || target.getClass() == TransactionAwareDataSourceProxy.class)) {
            target = ((DelegatingDataSource) target).getTargetDataSource();
        }
        if (target == null || target.getClass() != HikariDataSource.class) {
            return dataSource;
        }
        FallbackDataSource wrapper = new FallbackDataSource((HikariDataSource) target);
        closeActionRegistry.accept(wrapper::closeFallbackPool);
        return wrapper;
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection;
        if (needsFallbackConnection()) {
            connection = getFallbackConnection();
        } else {
            closeFallbackPoolIfIdle();
            connection = applicationPool.getConnection();
        }
        connectedBefore = true;
        return connection;
    }

    private boolean needsFallbackConnection() {
        HikariPoolMXBean poolState = applicationPool.getHikariPoolMXBean();
        if (poolState == null) {
            return false; // The pool has not started, so the application has not used any connection.
        }
        // The store reads its schema from its first connection. The application may have changed a pooled one's schema.
        return !connectedBefore
                || poolState.getThreadsAwaitingConnection() > 0
                || poolState.getActiveConnections() >= applicationPool.getMaximumPoolSize();
    }

    private Connection getFallbackConnection() throws SQLException {
        HikariDataSource pool = beginBorrowing();
        try {
            Connection connection = pool.getConnection();
            // Set after the start: with minimumIdle 0, a starting pool discards its first connection and opens another.
            pool.setMinimumIdle(0);
            pool.setIdleTimeout(IDLE_TIMEOUT_MILLIS);
            return connection;
        } finally {
            endBorrowing();
        }
    }

    /** Returns the fallback pool, which stays open at least until {@link #endBorrowing}. */
    private synchronized HikariDataSource beginBorrowing() throws SQLException {
        if (closed) {
            throw new SQLException("The application context has closed the lease store's fallback pool.");
        }
        if (fallbackPool == null) {
            fallbackPool = new HikariDataSource();
            applicationPool.copyStateTo(fallbackPool);
            fallbackPool.setPoolName(applicationPool.getPoolName() + "-idgen");
            fallbackPool.setMaximumPoolSize(1);
            fallbackPool.setMinimumIdle(1);
            fallbackPool.setIdleTimeout(0);
            fallbackPool.setRegisterMbeans(false);
        }
        // Copied on every call, because the application may have rotated the credentials.
        fallbackPool.setUsername(applicationPool.getUsername());
        fallbackPool.setPassword(applicationPool.getPassword());
        pendingBorrowerCount++;
        return fallbackPool;
    }

    private synchronized void endBorrowing() {
        pendingBorrowerCount--;
        if (closed) {
            closeFallbackPool();
        }
    }

    private synchronized void closeFallbackPoolIfIdle() {
        HikariDataSource pool = fallbackPool;
        HikariPoolMXBean poolState = pool == null ? null : pool.getHikariPoolMXBean();
        if (pool != null && poolState != null && poolState.getActiveConnections() + pendingBorrowerCount == 0) {
            fallbackPool = null;
            // Closes in the background, because close() waits for the pool's threads and would delay every start-up.
            DaemonThreads.newFactory("idgen-fallback-pool")
                    .newThread(pool::close)
                    .start();
        }
    }

    /** If a thread is borrowing, that thread closes the pool when it has finished. */
    private synchronized void closeFallbackPool() {
        closed = true;
        if (fallbackPool != null && pendingBorrowerCount == 0) {
            fallbackPool.close();
            fallbackPool = null;
        }
    }
}
