package dev.idgen.spring.internal.r2dbc;

import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Implements the few required methods of JDBC's interfaces, which have up to 200 each. */
final class JdbcProxies {
    interface MethodHandler {
        @Nullable
        Object invokeMethod(String name, List<Object> arguments) throws SQLException;
    }

    private JdbcProxies() {}

    @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
    static <T> T createProxy(Class<T> type, MethodHandler handler) {
        return type.cast(Proxy.newProxyInstance(
                JdbcProxies.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "equals" -> proxy == arguments[0];
                    case "hashCode" -> System.identityHashCode(proxy);
                    case "toString" -> type.getSimpleName() + " over R2DBC";
                    default ->
                        handler.invokeMethod(
                                method.getName(), arguments == null ? List.of() : Arrays.asList(arguments));
                }));
    }

    static SQLException createUnsupportedException(String methodName) {
        return new SQLFeatureNotSupportedException("The JDBC method " + methodName + " is not available over R2DBC.");
    }
}
