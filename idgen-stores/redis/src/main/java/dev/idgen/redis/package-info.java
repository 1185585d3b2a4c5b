/** Worker leases in Redis. */
@NullMarked
package dev.idgen.redis;

import org.jspecify.annotations.NullMarked;
