package dev.idgen.redis;

import java.util.List;

/** Runs a Lua script on the primary that holds a key. */
interface ScriptRunner extends AutoCloseable {
    /** Returns the script's result, which must be a list of strings. */
    List<String> run(String script, String key, String... arguments);

    /** Like {@link #run}, but also works while the application is shutting down. */
    default List<String> runAtShutdown(String script, String key, String... arguments) {
        return run(script, key, arguments);
    }

    @Override
    default void close() {}
}
