package dev.idgen;

import org.jspecify.annotations.Nullable;

/**
 * A generator cannot be created or cannot issue an id. The message is the {@link #problem} followed by the {@link
 * #remedy}.
 *
 * <p>Generators throw the subclasses {@link InvalidConfigurationException}, {@link StoreFailureException} and {@link
 * NoIdAvailableException}. A lease store may throw this class itself, which callers receive as a {@code
 * StoreFailureException} with the same message and cause.
 */
public class IdGenException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String problem;
    private final String remedy;

    public IdGenException(String problem, String remedy) {
        this(problem, remedy, null);
    }

    public IdGenException(String problem, String remedy, @Nullable Throwable cause) {
        super(problem + " " + remedy, cause);
        this.problem = problem;
        this.remedy = remedy;
    }

    /** What is wrong, with the value and the limit. */
    public String problem() {
        return problem;
    }

    /** How to fix it. */
    public String remedy() {
        return remedy;
    }
}
