package dev.idgen.testing;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.opentest4j.TestAbortedException;

/** Reports a missing external dependency of a test, such as a program or a database server. */
public final class Prerequisite {
    /** Bypasses System.err, which Surefire redirects to a file. Surefire does not count a skipped class either. */
    private static final PrintStream CONSOLE =
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);

    private static final Set<String> PRINTED_MESSAGES = ConcurrentHashMap.newKeySet();

    private Prerequisite() {}

    /**
     * Returns the exception to throw. It skips the test with a message, or fails it if
     * {@code IDGEN_TEST_NO_SKIPS=true}.
     */
    public static RuntimeException missing(String installInstructions) {
        if (Boolean.parseBoolean(System.getenv("IDGEN_TEST_NO_SKIPS"))) {
            return new IllegalStateException(installInstructions);
        }
        if (PRINTED_MESSAGES.add(installInstructions)) {
            CONSOLE.println("Skipping tests. " + installInstructions);
        }
        return new TestAbortedException(installInstructions);
    }
}
