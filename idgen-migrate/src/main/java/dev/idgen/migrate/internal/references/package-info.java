/** Finds the columns that hold a key without a foreign key, and reads the user's decisions about them. */
@NullMarked
package dev.idgen.migrate.internal.references;

import org.jspecify.annotations.NullMarked;
