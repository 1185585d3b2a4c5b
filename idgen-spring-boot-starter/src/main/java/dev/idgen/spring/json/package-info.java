/** Writes ids as strings in HTTP responses, through copies of the server's JSON codecs, and declares them in OpenAPI. */
@NullMarked
package dev.idgen.spring.json;

import org.jspecify.annotations.NullMarked;
