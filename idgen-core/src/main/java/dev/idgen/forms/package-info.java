/** Encodings of an id: sortable text, a UUID, and an opaque token. */
@NullMarked
package dev.idgen.forms;

import org.jspecify.annotations.NullMarked;
