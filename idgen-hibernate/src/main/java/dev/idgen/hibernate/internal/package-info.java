/** The rules of {@code @SnowflakeId} that every persistence library shares. Nothing here may import Hibernate. */
@NullMarked
package dev.idgen.hibernate.internal;

import org.jspecify.annotations.NullMarked;
