/** Code that the starter's packages share. It is not part of the API. */
@NullMarked
package dev.idgen.spring.internal;

import org.jspecify.annotations.NullMarked;
