package dev.idgen.migrate.cli;

import dev.idgen.InvalidConfigurationException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** Adapts a JDBC URL from an application's configuration to the drivers that the jar bundles. */
final class JdbcUrls {
    private JdbcUrls() {}

    static String adaptToBundledDriver(String text, Properties properties) {
        String url = text.strip();
        rejectMisplacedCredentials(url);
        if (url.startsWith("jdbc:mysql:")) {
            return adaptMySqlUrl("jdbc:mariadb:" + url.substring("jdbc:mysql:".length()), properties);
        }
        if (url.startsWith("jdbc:h2:")) {
            // A mistyped path would otherwise create an empty database, which check would report as ready.
            return url.matches("(?i).*(:mem:|;IFEXISTS=).*") ? url : url.replaceFirst(";?$", ";IFEXISTS=TRUE");
        }
        if (url.startsWith("jdbc:mariadb:")) {
            return url.matches("(?i).*[?&](sslMode|useSSL)=.*") ? url : preferTls(url, properties);
        }
        if (url.startsWith("jdbc:postgresql:")) {
            return url;
        }
        throw new InvalidConfigurationException(
                "The URL is not a JDBC URL for PostgreSQL, MySQL, MariaDB or H2.",
                "Begin it with jdbc:postgresql:, jdbc:mysql:, jdbc:mariadb: or jdbc:h2:.");
    }

    /** A driver would parse such credentials as a host, port or database, and quote them in its error message. */
    private static void rejectMisplacedCredentials(String url) {
        // A password that contains / or ? ends the host list early, and then looks like a non-numeric port.
        String hosts = url.replaceFirst("(?s)^[^/]*//([^/?]*).*", "$1").replaceAll("\\[[^]@]*]", "");
        boolean credentialsBeforeHost =
                hosts.contains("@") || (url.contains("@") && hosts.matches("(?s).*:(?!\\d+(,|$)).*"));
        if (url.matches("(?s)jdbc:(?!h2:(?!tcp:|ssl:))[^/?]*//.*")
                && (credentialsBeforeHost || url.matches("(?is)jdbc:(?!h2:)[^?]*password=.*"))) {
            throw new InvalidConfigurationException(
                    "The URL has a user or password in a position where the driver does not accept one.",
                    "Remove them from the URL, as in //host:port/shop. Give --user, and set "
                            + TargetOptions.PASSWORD_VARIABLE + ".");
        }
    }

    /** Translates the TLS options of MySQL's driver to those of MariaDB's. */
    private static String adaptMySqlUrl(String url, Properties properties) {
        if (url.matches("(?i).*[?&](sslMode=(?!PREFERRED)|verifyServerCertificate=true).*")) {
            return url.replaceFirst("(?i)verifyServerCertificate=true", "sslMode=VERIFY_CA");
        }
        if (url.matches("(?i).*[?&]useSSL=false.*")) {
            return url.replaceFirst("(?i)useSSL=false", "sslMode=disable");
        }
        String withoutMode = url.replaceAll("(?i)(sslMode=PREFERRED|useSSL=true)&?", "");
        return url.matches("(?i).*[?&]requireSSL=true.*")
                ? addSslMode(withoutMode, "trust")
                : preferTls(withoutMode, properties);
    }

    /** Uses TLS if the server supports it. The bundled driver has no such mode, so this opens a test connection. */
    private static String preferTls(String url, Properties properties) {
        String encrypted = addSslMode(url, "trust");
        try {
            // The driver adds the URL's options to the properties that it is given.
            DriverManager.getConnection(encrypted, (Properties) properties.clone())
                    .close();
            return encrypted;
        } catch (SQLException e) {
            return String.valueOf(e.getMessage()).contains("ssl not enabled in the server")
                    ? addSslMode(url, "disable")
                    : encrypted;
        }
    }

    private static String addSslMode(String url, String mode) {
        return url + (url.contains("?") ? "&" : "?") + "sslMode=" + mode;
    }
}
