/**
 * Snowflake ids for Hibernate entities. Applications start at {@link dev.idgen.hibernate.SnowflakeId}.
 *
 * <p>At start-up, Hibernate loads {@code SnowflakeIntegrator} as a service. It registers a {@code GeneratorService},
 * finds the id columns with {@code MappingScanner}, and validates them with {@code SchemaCheck}. {@code
 * BatchingDefaults} enables the batching of inserts, and {@code AssignedIdCheck} guards keys that may be assigned.
 *
 * <p>An insert takes this path:
 *
 * <ol>
 *   <li>{@code @SnowflakeId} names {@code SnowflakeValueGenerator}, so Hibernate calls its {@code generate} method.
 *   <li>{@code generate} handles a value that the application assigned, or else calls {@code GeneratorService.generateId}.
 *   <li>{@code generateId} calls {@link dev.idgen.IdGenerator#nextId} and converts the result to the attribute's {@code
 *       IdType}. The generator comes from the property {@link dev.idgen.hibernate.SnowflakeIntegrator#GENERATOR}, which
 *       the Spring Boot starter sets, or is created from the {@code idgen.*} properties.
 * </ol>
 */
@NullMarked
package dev.idgen.hibernate;

import org.jspecify.annotations.NullMarked;
