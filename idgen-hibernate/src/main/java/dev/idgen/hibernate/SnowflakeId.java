package dev.idgen.hibernate;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonFormat;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.annotations.ValueGenerationType;

/**
 * Generates a Snowflake id for a {@code Long}, {@code long} or {@code String} attribute when its entity is inserted. A
 * {@code UUID} attribute gets a version 7 UUID that contains the id.
 *
 * <pre>{@code @Id @SnowflakeId Long id;}</pre>
 *
 * <p>The annotation also applies to a part of an {@code @EmbeddedId} or {@code @IdClass}, and to an attribute outside the
 * primary key. A primary key is set by {@code persist}. Any other attribute is set by the flush that inserts the row.
 *
 * <p>With the Spring Boot starter, it also works in Spring Data JDBC, Spring Data R2DBC, MyBatis and MyBatis-Plus.
 *
 * <p>Jackson writes the attribute as a string, because JavaScript would round it, and reads a string or a number.
 */
@Documented
@Target({ElementType.FIELD, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@IdGeneratorType(SnowflakeValueGenerator.class)
@ValueGenerationType(generatedBy = SnowflakeValueGenerator.class)
@JacksonAnnotationsInside
@JsonFormat(shape = JsonFormat.Shape.STRING)
public @interface SnowflakeId {
    /**
     * Whether to keep a value that the application assigned. If false, an assigned value is rejected; it is never
     * overwritten. Null, 0, a blank string, {@code "0"} and the nil UUID count as unassigned.
     *
     * <p>In a primary key, this requires a {@code @Version} that is null in a new entity, or {@link #allowUnversioned}.
     */
    boolean allowAssigned() default false;

    /**
     * Whether to permit {@link #allowAssigned} without such a {@code @Version}. Hibernate then cannot distinguish a new
     * entity from a deleted one, so merging a deleted entity inserts its row again.
     */
    boolean allowUnversioned() default false;
}
