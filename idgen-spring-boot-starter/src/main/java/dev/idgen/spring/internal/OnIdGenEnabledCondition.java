package dev.idgen.spring.internal;

import dev.idgen.internal.util.Settings;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches unless {@code idgen.enabled} is false. */
public final class OnIdGenEnabledCondition implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return EnvironmentSettings.createReader(context.getEnvironment()).get(Settings.ENABLED);
    }
}
