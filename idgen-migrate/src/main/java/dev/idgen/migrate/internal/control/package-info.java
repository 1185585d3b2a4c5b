/** Publishes the status of an online run, and applies what the operator requests through the database. */
@NullMarked
package dev.idgen.migrate.internal.control;

import org.jspecify.annotations.NullMarked;
