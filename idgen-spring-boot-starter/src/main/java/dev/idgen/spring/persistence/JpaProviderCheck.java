package dev.idgen.spring.persistence;

import dev.idgen.InvalidConfigurationException;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.metamodel.ManagedType;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Fails the start-up if a JPA provider other than Hibernate maps a class that has {@code @SnowflakeId}. */
final class JpaProviderCheck implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        // The provider is tested first, because requesting the factory waits for a background bootstrap.
        if (bean instanceof AbstractEntityManagerFactoryBean factoryBean
                && !isHibernate(factoryBean.getPersistenceProvider())) {
            EntityManagerFactory factory = factoryBean.getNativeEntityManagerFactory();
            if (!isHibernate(factory)) {
                factory.getMetamodel().getManagedTypes().forEach(type -> rejectAnnotation(type, factory));
            }
        }
        return bean;
    }

    private static boolean isHibernate(@Nullable Object object) {
        Class<?> type = object == null ? null : object.getClass();
        while (type != null && !type.getName().startsWith("org.hibernate.")) {
            type = type.getSuperclass();
        }
        return type != null;
    }

    private static void rejectAnnotation(ManagedType<?> managedType, EntityManagerFactory factory) {
        Class<?> type = managedType.getJavaType();
        if (type != null && !AnnotatedProperties.findAnnotations(type).isEmpty()) {
            throw new InvalidConfigurationException(
                    "@SnowflakeId in " + type.getName()
                            + " would be ignored, because the JPA provider is not Hibernate: "
                            + factory.getClass().getName() + ".",
                    "Use Hibernate, or remove the annotation and assign IdGenerator.nextId() to the attribute.");
        }
    }
}
