/** Finds the columns and routines that hold a key. It does no I/O. */
@NullMarked
package dev.idgen.migrate.internal.analysis;

import org.jspecify.annotations.NullMarked;
