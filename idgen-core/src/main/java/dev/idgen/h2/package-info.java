/** The implementation of the SQL id functions on H2, which calls it by name. */
@NullMarked
package dev.idgen.h2;

import org.jspecify.annotations.NullMarked;
