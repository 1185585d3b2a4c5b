/** Creates a generator from the {@code idgen.*} settings. */
@NullMarked
package dev.idgen.config;

import org.jspecify.annotations.NullMarked;
