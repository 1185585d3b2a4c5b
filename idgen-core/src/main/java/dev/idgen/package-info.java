/** Snowflake ids: start at {@link dev.idgen.SnowflakeGenerator}. */
@NullMarked
package dev.idgen;

import org.jspecify.annotations.NullMarked;
