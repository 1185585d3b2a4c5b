package dev.idgen;

import org.jspecify.annotations.Nullable;

/** A setting, an argument or a mapping is invalid. Retrying fails in the same way until it is changed. */
public final class InvalidConfigurationException extends IdGenException {
    private static final long serialVersionUID = 1;

    public InvalidConfigurationException(String problem, String remedy) {
        super(problem, remedy);
    }

    public InvalidConfigurationException(String problem, String remedy, @Nullable Throwable cause) {
        super(problem, remedy, cause);
    }
}
