package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.testing.Server;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.ConstraintMode;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.ForeignKey;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToOne;
import jakarta.persistence.Table;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SchemaCheckTest extends AbstractHibernateTest {
    @Entity(name = "customer")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Customer {
        @Id
        @SnowflakeId
        Long id;
    }

    @Entity(name = "company")
    static class Company extends Customer {}

    @Entity(name = "profile")
    static class Profile {
        @Id
        Long id;

        @MapsId
        @OneToOne
        @JoinColumn(name = "id")
        Customer customer;

        @ElementCollection
        @CollectionTable(name = "tags", joinColumns = @JoinColumn(name = "profile_id"))
        Set<String> tags;
    }

    @Entity(name = "Purchase")
    @Table(name = "`Order`")
    static class Purchase {
        @Id
        Integer id;

        @ManyToOne
        @JoinColumn(name = "`Buyer Id`", foreignKey = @ForeignKey(ConstraintMode.NO_CONSTRAINT))
        Customer buyer;

        @ManyToMany
        @JoinTable(
                name = "watchers",
                joinColumns = @JoinColumn(name = "order_id"),
                inverseJoinColumns = @JoinColumn(name = "customer_id"))
        List<Customer> watchers;
    }

    @BeforeEach
    void disableSchemaGeneration() {
        properties.remove("hibernate.hbm2ddl.auto");
    }

    private String captureStartupFailure(Class<?>... entities) {
        return collectMessages(catchThrowable(() -> buildFactory(entities)))
                .toLowerCase(Locale.ROOT)
                .replaceAll("[\"`]", "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            H2         | INT
            H2         | DOUBLE PRECISION
            H2         | DECIMAL(20, 2)
            POSTGRESQL | SERIAL
            POSTGRESQL | NUMERIC(18)
            POSTGRESQL | VARCHAR(18)
            MYSQL      | INT UNSIGNED
            MYSQL      | MEDIUMINT
            MARIADB    | INT UNSIGNED
            MARIADB    | INT(20)
            MARIADB    | VARCHAR(18)
            """)
    void aNarrowKeyFailsStartupAndIsNamed(Server server, String type) {
        useServer(server);
        database.execute("CREATE TABLE customer (id " + type + " PRIMARY KEY)");

        assertThat(captureStartupFailure(Customer.class))
                .contains("customer.id, ", "schemachecktest$customer.id", "bigint", "schema.sql")
                .doesNotContain("idgen-migrate");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            H2         | DECIMAL(19)
            POSTGRESQL | BIGINT
            POSTGRESQL | NUMERIC
            MYSQL      | BIGINT UNSIGNED
            MYSQL      | DECIMAL(19)
            MARIADB    | BIGINT(11)
            MARIADB    | VARCHAR(19)
            """)
    void aWideKeyPassesAndStoresAnId(Server server, String type) {
        useServer(server);
        database.execute("CREATE TABLE customer (id " + type + " PRIMARY KEY)");

        assertThat(persistEntity(buildFactory(Customer.class), new Customer()).id)
                .isEqualTo(database.queryLong("SELECT id FROM customer"));
    }

    @ParameterizedTest
    @EnumSource(Server.class)
    void everyNarrowReferencingColumnInTheMappingIsNamed(Server server) {
        useServer(server);
        String order = "CREATE TABLE \"Order\" (id INT PRIMARY KEY, \"Buyer Id\" INT)";
        database.execute(
                "CREATE TABLE customer (id BIGINT PRIMARY KEY)",
                "CREATE TABLE company (id INT PRIMARY KEY)",
                "CREATE TABLE tags (profile_id INT, tags VARCHAR(9))",
                "CREATE TABLE watchers (order_id INT, customer_id INT)",
                server == Server.MYSQL || server == Server.MARIADB ? order.replace('"', '`') : order);

        assertThat(captureStartupFailure(Customer.class, Company.class, Profile.class, Purchase.class))
                .contains("company.id,", "tags.profile_id,", "order.buyer id,", "watchers.customer_id,")
                .doesNotContain("  customer.id", "order.id", "order_id");
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL"})
    void aNarrowUnmappedForeignKeyIsNamed(Server server) {
        useServer(server);
        database.execute(
                "CREATE TABLE customer (id BIGINT PRIMARY KEY, code INT UNIQUE)",
                "CREATE TABLE \"Old Log\" (customer_id INT REFERENCES customer (id), code INT REFERENCES customer (code))");

        assertThat(captureStartupFailure(Customer.class))
                .contains("old log.customer_id,")
                .doesNotContain(".code");
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL"})
    void aKeyThatIsGeneratedAlwaysFailsStartupUntilItIsByDefault(Server server) {
        useServer(server);
        database.execute("CREATE TABLE customer (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY)");
        assertThat(captureStartupFailure(Customer.class))
                .contains("generated always", "schema.sql")
                .doesNotContain("idgen-migrate");

        database.execute("ALTER TABLE customer ALTER COLUMN id SET GENERATED BY DEFAULT");

        assertRecentId(persistEntity(buildFactory(Customer.class), new Customer()).id);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MYSQL   | ALTER TABLE customer AUTO_INCREMENT = 9000000000000000000
            MARIADB | ALTER TABLE customer AUTO_INCREMENT = 9000000000000000000
            MYSQL   | CREATE TRIGGER idgen_guard_customer BEFORE INSERT ON customer FOR EACH ROW SET @ticket = 1
            MARIADB | CREATE TABLE idgen_ticket_customer (id INT) COMMENT 'idgen guards customer'
            """)
    void autoIncrementFailsStartupUntilItHasAGuard(Server server, String guard) {
        useServer(server);
        database.execute("CREATE TABLE customer (id BIGINT AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 500");
        assertThat(captureStartupFailure(Customer.class))
                .contains("without a guard", "schema.sql")
                .doesNotContain("idgen-migrate");
        database.execute("INSERT INTO customer VALUES (1)");
        assertThat(captureStartupFailure(Customer.class)).contains("without a guard", "--table customer --mode ticket");

        database.execute(guard);

        assertRecentId(persistEntity(buildFactory(Customer.class), new Customer()).id);
    }

    @Test
    void theCheckCanBeDisabled() {
        database.execute("CREATE TABLE customer (id INT PRIMARY KEY)");
        properties.put(SnowflakeIntegrator.SCHEMA_CHECK, " False");

        assertThat(buildFactory(Customer.class).isOpen()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, true", "H2, false"})
    void aTableWithRowsPointsToTheMigrationToolUnlessItIsInMemory(Server server, boolean expectsTool) {
        useServer(server);
        database.execute("CREATE TABLE customer (id INT PRIMARY KEY)", "INSERT INTO customer VALUES (1)");

        assertThat(captureStartupFailure(Customer.class).contains("idgen-migrate widen"))
                .isEqualTo(expectsTool);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aCeilingGuardIsDetectedInAnsiModeAndTheModeIsRestored(Server server) {
        useServer(server);
        properties.put("hibernate.connection.url", database.url() + "&sessionVariables=sql_mode='ANSI'");
        properties.put("hibernate.connection.pool_size", "1");
        database.execute("CREATE TABLE customer (id BIGINT AUTO_INCREMENT PRIMARY KEY)");
        assertThat(captureStartupFailure(Customer.class)).contains("without a guard");

        database.execute("ALTER TABLE customer AUTO_INCREMENT = 9000000000000000000");

        String sqlMode = buildFactory(Customer.class)
                .fromSession(session -> session.createNativeQuery("SELECT @@SESSION.sql_mode", String.class)
                        .getSingleResult());
        assertThat(sqlMode).contains("ANSI_QUOTES");
    }
}
