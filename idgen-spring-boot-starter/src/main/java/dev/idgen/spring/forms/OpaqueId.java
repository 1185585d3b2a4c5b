package dev.idgen.spring.forms;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Exposes a {@code long}, a {@code Long} or a collection of them only as tokens of {@link dev.idgen.forms.OpaqueIds},
 * encrypted with {@code idgen.opaque.keys}. Put it on a JSON property, or on a {@code PathVariable} or {@code
 * RequestParam} parameter. A request that contains anything but a valid token, including the plain id, is a bad request.
 *
 * <p>JSON properties require a Jackson 3 mapper that is a bean or handles HTTP bodies. Any other Jackson mapper and the
 * Gson bean throw an exception when they write or read the type that declares the property.
 */
@Documented
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
@Retention(RetentionPolicy.RUNTIME)
@JacksonAnnotationsInside
@RequiresOpaqueIdModule
public @interface OpaqueId {}
