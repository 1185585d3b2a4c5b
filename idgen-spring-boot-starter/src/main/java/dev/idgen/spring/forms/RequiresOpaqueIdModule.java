package dev.idgen.spring.forms;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

/**
 * Makes a Jackson mapper fail on an {@link OpaqueId} property, unless {@link OpaqueIdModule} overrides these annotations.
 * An annotation on the property itself also overrides one of them, so writing is guarded twice.
 *
 * <p>The JVM ignores the annotations of a Jackson version that is absent. They are not declared on {@link OpaqueId}
 * directly, because javac would then warn about the missing classes in every application that uses it.
 */
@Target(ElementType.ANNOTATION_TYPE)
@Retention(RetentionPolicy.RUNTIME)
@JacksonAnnotationsInside
@JsonInclude(value = JsonInclude.Include.CUSTOM, valueFilter = RejectingValueFilter.class)
@JsonSerialize(using = Jackson3Guard.RejectingSerializer.class)
@JsonDeserialize(using = Jackson3Guard.RejectingDeserializer.class)
@com.fasterxml.jackson.databind.annotation.JsonSerialize(using = Jackson2Guard.RejectingSerializer.class)
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = Jackson2Guard.RejectingDeserializer.class)
@interface RequiresOpaqueIdModule {}
