package example;

import dev.idgen.SnowflakeGenerator;
import dev.idgen.jdbc.JdbcLeaseStore;
import org.h2.jdbcx.JdbcDataSource;

public class Main {
    public static void main(String[] arguments) {
        JdbcDataSource dataSource = new JdbcDataSource();
        dataSource.setURL("jdbc:h2:mem:notes;DB_CLOSE_DELAY=-1");
        try (var ids =
                SnowflakeGenerator.builder().store(new JdbcLeaseStore(dataSource)).build()) {
            System.out.println("id " + ids.nextId());
        }
    }
}
