package dev.idgen.hibernate;

import dev.idgen.InvalidConfigurationException;
import org.hibernate.Version;

/** Fails the start-up on an unsupported Hibernate version, before a linkage error can. */
final class HibernateVersionCheck {
    /** Tested instead of the version string, which in a shaded jar is the version of the application. */
    static final String CLASS_SINCE_7 = "org.hibernate.jpa.HibernatePersistenceConfiguration";

    private HibernateVersionCheck() {}

    static void requireSupportedVersion() {
        try {
            Class.forName(CLASS_SINCE_7);
        } catch (ClassNotFoundException _) {
            throw new InvalidConfigurationException(
                    "idgen requires Hibernate 7 or later, but this application uses Hibernate "
                            + Version.getVersionString() + ".",
                    "Upgrade org.hibernate.orm:hibernate-core.");
        }
    }
}
