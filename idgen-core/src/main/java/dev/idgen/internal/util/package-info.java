/** Utilities that idgen's modules share. Not API. */
@NullMarked
package dev.idgen.internal.util;

import org.jspecify.annotations.NullMarked;
