/** Run these with scripts/benchmark. */
@NullMarked
package dev.idgen.benchmarks;

import org.jspecify.annotations.NullMarked;
