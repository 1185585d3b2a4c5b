package dev.idgen.spring.internal;

import dev.idgen.internal.util.SettingReader;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindResult;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Reads idgen's settings from a Spring {@link Environment}, with Spring Boot's relaxed binding. */
public final class EnvironmentSettings {
    private EnvironmentSettings() {}

    public static SettingReader createReader(Environment environment) {
        return new SettingReader(name -> findRawValue(environment, name));
    }

    /** Returns the unparsed value of a setting, or null. The elements of a YAML list are joined with commas. */
    public static @Nullable String findRawValue(Environment environment, String name) {
        Binder binder = Binder.get(environment);
        BindResult<String> value = binder.bind(name, String.class);
        if (value.isBound()) {
            return value.get();
        }
        return binder.bind(name + "[0]", String.class).isBound()
                ? String.join(",", binder.bind(name, String[].class).get())
                : null;
    }
}
