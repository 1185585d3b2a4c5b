package dev.idgen.spring;

import dev.idgen.InvalidConfigurationException;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Fails the start-up on an unsupported Spring Boot version. As an initializer it runs before any auto-configuration is
 * loaded, and so before a missing class can cause a linkage error.
 */
final class SpringBootVersionCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    private static final int MIN_MAJOR_VERSION = 4;

    private final String version;

    SpringBootVersionCheck() {
        this(SpringBootVersion.getVersion());
    }

    SpringBootVersionCheck(String version) {
        this.version = version;
    }

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        int majorVersion = Integer.parseInt(version.substring(0, version.indexOf('.')));
        if (majorVersion < MIN_MAJOR_VERSION) {
            throw new InvalidConfigurationException(
                    "idgen requires Spring Boot 4 or later, but this application uses Spring Boot " + version + ".",
                    "Upgrade Spring Boot.");
        }
    }
}
