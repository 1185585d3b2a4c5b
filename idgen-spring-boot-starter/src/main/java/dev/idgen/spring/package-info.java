/**
 * Spring Boot auto-configuration of the generator bean. Start at {@link dev.idgen.spring.IdGenAutoConfiguration}.
 *
 * <p>{@code GeneratorLifecycle} creates the generator from the settings and beans in {@code SpringStoreContext}, and
 * decides when it acquires and releases its lease. {@code HibernateGeneratorPostProcessor} passes it to Hibernate.
 */
@NullMarked
package dev.idgen.spring;

import org.jspecify.annotations.NullMarked;
