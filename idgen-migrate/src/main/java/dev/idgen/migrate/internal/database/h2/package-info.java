/** The dialect for H2. */
@NullMarked
package dev.idgen.migrate.internal.database.h2;

import org.jspecify.annotations.NullMarked;
