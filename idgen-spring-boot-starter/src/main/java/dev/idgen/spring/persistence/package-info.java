/** Adapters that apply {@code @SnowflakeId} in Spring Data and MyBatis, and checks for libraries that would ignore it. */
@NullMarked
package dev.idgen.spring.persistence;

import org.jspecify.annotations.NullMarked;
