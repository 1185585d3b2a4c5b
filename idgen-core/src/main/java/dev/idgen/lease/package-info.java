/** The interfaces that a lease store implements, and helpers for implementations. */
@NullMarked
package dev.idgen.lease;

import org.jspecify.annotations.NullMarked;
