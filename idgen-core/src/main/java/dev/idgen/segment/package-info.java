/** Dense ids from blocks of a shared counter, for small fleets. */
@NullMarked
package dev.idgen.segment;

import org.jspecify.annotations.NullMarked;
