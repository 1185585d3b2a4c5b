/** Scripts, and the settings, retries and batching with which they run. */
@NullMarked
package dev.idgen.migrate.internal.execution;

import org.jspecify.annotations.NullMarked;
