package dev.idgen.migrate.testing;

import dev.idgen.IdGenException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/** Aborts all its connections before a chosen statement. To the server, that looks like a killed process. */
public final class FailingDataSource {
    private final List<Connection> connections = Collections.synchronizedList(new ArrayList<>());
    private final DataSource target;
    private final Predicate<String> shouldFailBefore;
    private UnaryOperator<String> interceptor = sql -> sql;
    private volatile boolean failed;

    public FailingDataSource(DataSource target, Predicate<String> shouldFailBefore) {
        this.target = target;
        this.shouldFailBefore = shouldFailBefore;
    }

    /** Fails before the {@code changeNumber}th statement that can change the database, counting from 1. */
    public static FailingDataSource failBeforeChange(DataSource target, int changeNumber) {
        AtomicInteger changeCount = new AtomicInteger();
        return new FailingDataSource(
                target,
                sql -> sql.matches(
                                "(?s)(CREATE|ALTER|DROP|RENAME|INSERT|REPLACE|MERGE|UPDATE|DELETE|COMMIT|CALL|BEGIN NOT ATOMIC).*")
                        && !sql.contains("idgen_probe")
                        && !sql.contains("ONLINE_STATUS")
                        && changeCount.incrementAndGet() == changeNumber);
    }

    /** Returns a data source that never fails, and executes the statement that {@code interceptor} returns. */
    public static DataSource interceptSql(DataSource target, UnaryOperator<String> interceptor) {
        FailingDataSource dataSource = new FailingDataSource(target, sql -> false);
        dataSource.interceptor = interceptor;
        return dataSource.createProxy(DataSource.class, target);
    }

    /** Runs {@code work}, and returns whether the simulated failure interrupted it. */
    public boolean runUntilFailure(Consumer<DataSource> work) {
        try {
            work.accept(createProxy(DataSource.class, target));
        } catch (IdGenException e) {
            if (!failed) {
                throw e;
            }
        }
        return failed;
    }

    private <T> T createProxy(Class<T> type, Object delegate) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> invoke(delegate, method, arguments)));
    }

    private Object invoke(Object delegate, Method method, Object[] arguments) throws Throwable {
        if (!failed && method.getName().startsWith("execute") && shouldFailBefore.test((String) arguments[0])) {
            failed = true;
            for (Connection connection : List.copyOf(connections)) {
                connection.abort(Runnable::run);
                connection.close();
            }
        }
        if (method.getName().startsWith("execute")) {
            arguments[0] = interceptor.apply((String) arguments[0]);
        }
        if (failed && method.getName().equals("getConnection")) {
            throw new SQLException("Simulated connection loss");
        }
        try {
            Object result = method.invoke(delegate, arguments);
            if (result instanceof Connection connection && !method.getName().equals("unwrap")) {
                connections.add(connection);
                return createProxy(Connection.class, connection);
            }
            return result instanceof Statement ? createProxy(Statement.class, result) : result;
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
