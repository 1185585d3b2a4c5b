package example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.hibernate.SnowflakeId;
import dev.idgen.spring.persistence.IdGenPersistenceAutoConfiguration;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.keyvalue.core.mapping.context.KeyValueMappingContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.EclipseLinkJpaVendorAdapter;

class IgnoredAnnotationTest {
    @Entity
    public static class AnnotatedEntity {
        @Id
        @SnowflakeId
        Long id;
    }

    @Entity
    public static class PlainEntity {
        @Id
        Long id;
    }

    record AnnotatedValue(@org.springframework.data.annotation.Id @SnowflakeId Long id) {}

    record PlainValue(@org.springframework.data.annotation.Id Long id) {}

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(IdGenPersistenceAutoConfiguration.class));

    @Test
    void eclipseLinkFailsTheStartOnlyWithTheAnnotation() {
        withEclipseLink(PlainEntity.class).run(context -> assertThat(context).hasNotFailed());
        withEclipseLink(AnnotatedEntity.class).run(context -> assertThat(context)
                .getFailure()
                .hasMessageContaining("AnnotatedEntity would be ignored, because the JPA provider is not Hibernate"));
    }

    @Test
    void otherSpringDataModuleFailsTheStartOnlyWithTheAnnotation() {
        withKeyValueModule(PlainValue.class).run(context -> assertThat(context).hasNotFailed());
        withKeyValueModule(AnnotatedValue.class).run(context -> assertThat(context)
                .getFailure()
                .hasMessageContaining("AnnotatedValue would be ignored, because idgen does not support"));
    }

    private ApplicationContextRunner withEclipseLink(Class<?> entityType) {
        return runner.withBean(LocalContainerEntityManagerFactoryBean.class, () -> {
            var factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(new DriverManagerDataSource(System.getenv("CONSUMER_JDBC_URL")));
            factory.setJpaVendorAdapter(new EclipseLinkJpaVendorAdapter());
            factory.setPersistenceUnitName(entityType.getSimpleName());
            factory.setManagedTypes(PersistenceManagedTypes.of(entityType.getName()));
            factory.setJpaPropertyMap(Map.of("eclipselink.weaving", "false"));
            return factory;
        });
    }

    private ApplicationContextRunner withKeyValueModule(Class<?> entityType) {
        return runner.withBean(KeyValueMappingContext.class, () -> {
            var context = new KeyValueMappingContext<>();
            context.setInitialEntitySet(Set.of(entityType));
            return context;
        });
    }
}
