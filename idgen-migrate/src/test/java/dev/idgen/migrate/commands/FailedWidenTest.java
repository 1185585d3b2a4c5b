package dev.idgen.migrate.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.testing.DatabaseDumps;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FailedWidenTest extends MigrationFixture {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void failedAlterRestoresForeignKeysWithMatchingTypesAndReportsTheRest(Server server) {
        openShopDatabase(server);
        execute("CREATE TABLE parcels (o INT, CONSTRAINT parcels_order FOREIGN KEY (o) REFERENCES orders (id))");
        String before = DatabaseDumps.normalizeIntegerTypes(dumpSchema());

        assertThatThrownBy(() -> widenWithFailingAlter("customers")).hasMessageContaining("No foreign key is missing");
        assertThat(dumpSchema()).contains("CONSTRAINT `orders_customer`", "CONSTRAINT `parcels_order`");
        assertThat(buildMigration().check().interrupted()).isEmpty();

        assertThatThrownBy(() -> widenWithFailingAlter("parcels"))
                .hasMessageContainingAll("are missing", ": parcels_order of parcels.");
        assertThat(dumpSchema()).contains("CONSTRAINT `orders_customer`").doesNotContain("CONSTRAINT `parcels_order`");

        buildMigration().widen();
        assertThat(DatabaseDumps.normalizeIntegerTypes(dumpSchema())).isEqualTo(before);
    }

    private void widenWithFailingAlter(String table) {
        String alter = "ALTER TABLE `" + table + "` ";
        newBuilder(FailingDataSource.interceptSql(
                        db.dataSource(), sql -> sql.replace(alter + "MODIFY", alter + "DROP absent, MODIFY")))
                .build()
                .widen();
    }
}
