/** Migrates live tables from auto-increment to Snowflake ids. Start at {@link dev.idgen.migrate.Migration}. */
@NullMarked
package dev.idgen.migrate;

import org.jspecify.annotations.NullMarked;
