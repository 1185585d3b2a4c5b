package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.InvalidConfigurationException;
import java.net.URL;
import java.net.URLClassLoader;
import org.hibernate.Version;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.service.spi.ServiceContributor;
import org.junit.jupiter.api.Test;

class HibernateVersionCheckTest {
    /** Defines this module's classes again, and hides from them the class that Hibernate 6 lacks. */
    private static final class Hibernate6ClassLoader extends URLClassLoader {
        Hibernate6ClassLoader() {
            super(
                    new URL[] {
                        SnowflakeId.class.getProtectionDomain().getCodeSource().getLocation()
                    },
                    SnowflakeId.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals(HibernateVersionCheck.CLASS_SINCE_7)) {
                throw new ClassNotFoundException(name);
            }
            return name.startsWith("dev.idgen.hibernate.") ? findClass(name) : super.loadClass(name, resolve);
        }
    }

    @Test
    void startupFailsWithoutHibernate7() throws Exception {
        try (Hibernate6ClassLoader classLoader = new Hibernate6ClassLoader()) {
            ServiceContributor integrator = classLoader
                    .loadClass(SnowflakeIntegrator.class.getName())
                    .asSubclass(ServiceContributor.class)
                    .getConstructor()
                    .newInstance();

            assertThatThrownBy(() -> integrator.contribute(new StandardServiceRegistryBuilder()))
                    .isInstanceOf(InvalidConfigurationException.class)
                    .hasMessageStartingWith("idgen requires Hibernate 7 or later, but this application uses Hibernate "
                            + Version.getVersionString());
        }
    }
}
