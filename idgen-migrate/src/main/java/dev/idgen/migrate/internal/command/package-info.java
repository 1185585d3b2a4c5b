/** The commands: check, plan, widen, guard, finish, rollback and abort. */
@NullMarked
package dev.idgen.migrate.internal.command;

import org.jspecify.annotations.NullMarked;
