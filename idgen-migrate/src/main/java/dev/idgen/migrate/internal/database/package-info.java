/** The contract that each database implements, and the migration state that is saved in it. */
@NullMarked
package dev.idgen.migrate.internal.database;

import org.jspecify.annotations.NullMarked;
