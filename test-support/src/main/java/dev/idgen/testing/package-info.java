/** Servers, databases and utilities that the tests of several modules share. */
@NullMarked
package dev.idgen.testing;

import org.jspecify.annotations.NullMarked;
