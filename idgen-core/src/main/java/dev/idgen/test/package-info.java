/** A deterministic generator for applications' tests. */
@NullMarked
package dev.idgen.test;

import org.jspecify.annotations.NullMarked;
