/** External representations of ids: opaque tokens, and strings for longs that JavaScript would round. */
@NullMarked
package dev.idgen.spring.forms;

import org.jspecify.annotations.NullMarked;
