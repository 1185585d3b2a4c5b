/** The {@code idgen-migrate} command. Not an API. */
@NullMarked
package dev.idgen.migrate.cli;

import org.jspecify.annotations.NullMarked;
