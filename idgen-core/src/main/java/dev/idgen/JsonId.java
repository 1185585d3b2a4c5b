package dev.idgen;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes every Jackson 2 or 3 mapper write an id as a JSON string, whatever its value, and read a string or a number. It
 * applies to a {@code long}, a {@code Long}, and a collection, map or {@code Optional} of {@code Long}.
 *
 * <pre>{@code record OrderResponse(@JsonId long id, @JsonId List<Long> lineIds, long total) {}}</pre>
 *
 * <p>With the Spring Boot starter, it also applies to {@code long[]} and {@code OptionalLong} in Jackson 3 mapper beans,
 * and springdoc declares the property or the controller parameter as a string.
 */
@Documented
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
@Retention(RetentionPolicy.RUNTIME)
@JacksonAnnotationsInside
@StringShape
public @interface JsonId {}
