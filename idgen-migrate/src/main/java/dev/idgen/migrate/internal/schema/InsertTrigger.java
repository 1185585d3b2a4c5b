package dev.idgen.migrate.internal.schema;

/**
 * An enabled BEFORE INSERT row trigger, which can assign a key.
 *
 * @param condition the trigger's WHEN condition, or empty
 * @param arguments the quoted arguments of the trigger's function, or empty
 */
public record InsertTrigger(String name, String condition, String arguments, String body) {}
