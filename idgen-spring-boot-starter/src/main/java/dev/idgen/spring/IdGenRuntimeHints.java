package dev.idgen.spring;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;

/** Registers the resources and the reflectively instantiated classes for a GraalVM native image. */
final class IdGenRuntimeHints implements RuntimeHintsRegistrar {
    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.resources().registerPattern("dev/idgen/jdbc/*.sql");
        // Registered by name, because Hibernate is an optional dependency.
        for (String className :
                new String[] {"SnowflakeValueGenerator", "SnowflakeIdentifierGenerator", "SnowflakeIntegrator"}) {
            hints.reflection()
                    .registerType(
                            TypeReference.of("dev.idgen.hibernate." + className),
                            MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS);
        }
    }
}
