package dev.idgen.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdGenException;
import dev.idgen.jdbc.JdbcLeaseStore;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.jdbc.PreferQueryMode;

class DurableWritesIT {
    @ParameterizedTest
    @CsvSource({"off, SIMPLE", "local, EXTENDED"})
    void unreplicatedWriteIsNeitherConfirmedNorVisible(String synchronousCommit, PreferQueryMode queryMode)
            throws SQLException {
        try (PostgresqlServer server = PostgresqlServer.createAndStart()) {
            PGSimpleDataSource dataSource = new PGSimpleDataSource();
            dataSource.setUrl(PostgresqlServer.buildUrl(server.port()));
            dataSource.setOptions("-c synchronous_commit=" + synchronousCommit);
            dataSource.setPreferQueryMode(queryMode);
            LeaseStore store = new JdbcLeaseStore(dataSource);
            store.compareAndSet(null, createRecord("replicated"));
            server.execute("ALTER SYSTEM SET synchronous_standby_names = 'absent'");
            server.terminate();
            server.start();

            assertThatThrownBy(() -> store.compareAndSet("replicated", createRecord("local")))
                    .isInstanceOf(IdGenException.class);

            assertThat(store.read("default", 1).token()).isEqualTo("replicated");
        }
    }

    private static LeaseRecord createRecord(String token) {
        return new LeaseRecord("default", 1, token, "owner", 0, 1, false, "", "", "", 0, 0);
    }
}
