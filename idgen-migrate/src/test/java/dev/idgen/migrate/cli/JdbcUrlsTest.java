package dev.idgen.migrate.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcUrlsTest extends MigrationFixture {
    @ParameterizedTest
    @CsvSource({
        "MARIADB, mariadb, '', true",
        "MARIADB, mariadb, &useSSL=false, false",
        "MARIADB, mysql, '', true",
        "MARIADB, mysql, &useSSL=false, false",
        "MARIADB, mysql, &sslMode=DISABLED, false",
        "MYSQL, mysql, '', true",
        "MYSQL, mysql, &sslMode=PREFERRED, true"
    })
    void tlsIsUsedIfTheServerSupportsItAndTheUrlAllowsIt(Server server, String scheme, String options, boolean allowed)
            throws SQLException {
        String url = buildUrl(server, scheme, options);
        boolean supported = server == Server.MYSQL || queryLong("SELECT @@have_ssl = 'YES'") == 1;

        assertThat(isEncrypted(url)).isEqualTo(supported && allowed);
    }

    @ParameterizedTest
    @CsvSource({"mysql, &requireSSL=true", "mysql, &sslMode=REQUIRED", "mariadb, &sslMode=trust"})
    void aUrlThatRequiresTlsNeverFallsBackToPlainText(String scheme, String options) throws SQLException {
        String url = buildUrl(Server.MARIADB, scheme, options);

        if (queryLong("SELECT @@have_ssl = 'YES'") == 1) {
            assertThat(isEncrypted(url)).isTrue();
        } else {
            assertThatThrownBy(() -> isEncrypted(url)).hasMessageContaining("ssl not enabled");
        }
    }

    private String buildUrl(Server server, String scheme, String options) {
        String url = openDatabase(server).url().replaceFirst("sslMode=\\w+&?", "");
        return url.replaceFirst("jdbc:\\w+:", "jdbc:" + scheme + ":") + options;
    }

    private static boolean isEncrypted(String url) throws SQLException {
        try (Connection connection = DriverManager.getConnection(JdbcUrls.adaptToBundledDriver(url, new Properties()));
                ResultSet status = connection.createStatement().executeQuery("SHOW STATUS LIKE 'Ssl_cipher'")) {
            assertThat(status.next()).isTrue();
            return !status.getString(2).isEmpty();
        }
    }
}
