/** Lease store access that the Snowflake and segment generators share. Not API. */
@NullMarked
package dev.idgen.internal.store;

import org.jspecify.annotations.NullMarked;
