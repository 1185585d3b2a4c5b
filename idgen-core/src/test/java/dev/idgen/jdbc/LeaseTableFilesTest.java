package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaseTableFilesTest {
    /** Flyway and Liquibase store checksums of these files, so no byte may change. Add a file for a new format. */
    @ParameterizedTest
    @CsvSource({
        "lease-table.sql, 1317a96fc876bd31f82ff2f73caa92a67b2ea9bae8aad8ee2c20b4eddf4f1ddd",
        "lease-table-oracle.sql, fdd221b0e32d67fc1c668331ec9bd1f13128bed2575eee66523a9927364959ba",
        "lease-table-sqlserver.sql, 40ba5d79b1928f29848e9e1351dcfd58afa141bb4cc21d9ad5d7c3cbb0366874"
    })
    void fileIsUnchangedSinceFirstRelease(String fileName, String expectedSha256) throws Exception {
        try (InputStream file = JdbcLeaseStore.class.getResourceAsStream("/dev/idgen/jdbc/" + fileName)) {
            assertThat(HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(file.readAllBytes())))
                    .isEqualTo(expectedSha256);
        }
    }
}
