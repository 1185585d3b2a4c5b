package dev.idgen.fleet;

import dev.idgen.testing.Prerequisite;
import dev.idgen.testing.Programs;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Builds generators of one release of idgen-core. It uses reflection, so that two releases can run in one JVM. */
record Release(ClassLoader classLoader) {
    static final Release CURRENT = new Release(Release.class.getClassLoader());

    private static final String FIRST_COMMIT = "acf45f0";
    private static Release first;

    record Generator(Object target) implements AutoCloseable {
        long[] nextIds(int count) {
            return (long[]) invokeMethod(target, "nextIds", count);
        }

        @Override
        public void close() {
            invokeMethod(target, "close");
        }
    }

    /** Compiles the first release from the Git history, or skips the test if the history does not contain it. */
    static synchronized Release loadFirst() throws Exception {
        if (first == null) {
            Path directory =
                    Files.createDirectories(Path.of("target", FIRST_COMMIT).toAbsolutePath());
            String archive = directory + "/sources.tar";
            try {
                Programs.run("git", "-C", "..", "archive", "-o", archive, FIRST_COMMIT + ":idgen-core/src/main");
            } catch (RuntimeException _) {
                throw Prerequisite.missing(
                        "Commit " + FIRST_COMMIT + " is missing. Use a clone with the full history.");
            }
            Programs.run("tar", "-xf", archive, "-C", directory.toString());
            Path classes = directory.resolve("resources");
            compileSources(directory.resolve("java"), classes);
            first = new Release(
                    new URLClassLoader(new URL[] {classes.toUri().toURL()}, ClassLoader.getPlatformClassLoader()));
        }
        return first;
    }

    private static void compileSources(Path sourceDirectory, Path outputDirectory) throws IOException {
        // The class path supplies only the JSpecify annotations, because sources take precedence over it.
        List<String> command = new ArrayList<>(List.of(
                Programs.getJavaPath() + "c",
                "-J-XX:TieredStopAtLevel=1",
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                outputDirectory.toString()));
        try (Stream<Path> files = Files.walk(sourceDirectory)) {
            files.map(Path::toString).filter(file -> file.endsWith(".java")).forEach(command::add);
        }
        Programs.run(command, "");
    }

    /** @param options the names of builder methods with their arguments */
    Generator startSnowflakeGenerator(DataSource dataSource, Map<String, Object> options) throws Exception {
        Object builder = classLoader
                .loadClass("dev.idgen.SnowflakeGenerator")
                .getMethod("builder")
                .invoke(null);
        invokeMethod(builder, "store", createStore(dataSource));
        return buildGenerator(builder, options);
    }

    Generator startSegmentGenerator(DataSource dataSource, Map<String, Object> options) throws Exception {
        Object builder = classLoader
                .loadClass("dev.idgen.segment.SegmentGenerator")
                .getMethod("builder", classLoader.loadClass("dev.idgen.lease.LeaseStore"))
                .invoke(null, createStore(dataSource));
        return buildGenerator(builder, options);
    }

    private Object createStore(DataSource dataSource) throws ReflectiveOperationException {
        return classLoader
                .loadClass("dev.idgen.jdbc.JdbcLeaseStore")
                .getConstructor(DataSource.class)
                .newInstance(dataSource);
    }

    private static Generator buildGenerator(Object builder, Map<String, Object> options) {
        options.forEach((name, value) -> invokeMethod(builder, name, value));
        return new Generator(invokeMethod(builder, "build"));
    }

    private static Object invokeMethod(Object target, String name, Object... arguments) {
        Method method = Arrays.stream(target.getClass().getMethods())
                .filter(candidate ->
                        candidate.getName().equals(name) && candidate.getParameterCount() == arguments.length)
                .findFirst()
                .orElseThrow();
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
