package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Programs;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The other tests run on the class path. This one compiles and runs a modular application against the module. */
class ModulePathTest {
    private static final String MODULE_INFO = """
            module app {
                requires dev.idgen;
                requires com.h2database;
                requires java.naming;

                provides dev.idgen.lease.LeaseStoreProvider with app.Main.Provider;
            }
            """;

    private static final String MAIN = """
            package app;

            import dev.idgen.ManagedGenerator;
            import dev.idgen.config.IdGenSettings;
            import dev.idgen.jdbc.JdbcLeaseStore;
            import dev.idgen.lease.LeaseStore;
            import dev.idgen.lease.LeaseStoreProvider;
            import java.util.Map;
            import org.h2.jdbcx.JdbcDataSource;

            public class Main implements LeaseStoreProvider.Context {
                public static class Provider implements LeaseStoreProvider {
                    public String name() {
                        return "custom";
                    }

                    public LeaseStore create(Context context) {
                        JdbcDataSource dataSource = new JdbcDataSource();
                        dataSource.setURL("jdbc:h2:mem:leases;DB_CLOSE_DELAY=-1");
                        return new JdbcLeaseStore(dataSource);
                    }
                }

                public String setting(String name) {
                    return Map.of("idgen.lease.store", "custom", "idgen.worker.id", "7").get(name);
                }

                public <T> T client(Class<T> type) {
                    return null;
                }

                void main() throws Exception {
                    try (ManagedGenerator generator = IdGenSettings.read(this).newGenerator()) {
                        IO.println("worker=" + generator.layout().decode(generator.nextId()).worker());
                        Module module = generator.getClass().getModule();
                        IO.println("module=" + module.getName());
                        IO.println("ddlReadable=" + (ClassLoader.getSystemResource("dev/idgen/jdbc/lease-table.sql") != null));
                        IO.println("utilExported=" + module.isExported("dev.idgen.internal.util", Main.class.getModule()));
                    }
                }
            }
            """;

    @Test
    void modularApplicationLoadsAStoreProviderAndIssuesAnId(@TempDir Path directory)
            throws IOException, URISyntaxException {
        Path moduleInfo = Files.writeString(directory.resolve("module-info.java"), MODULE_INFO);
        Path main = Files.writeString(directory.resolve("Main.java"), MAIN);
        String classes = directory.resolve("classes").toString();
        Path h2Jar = Path.of(JdbcDataSource.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        String modulePath = Path.of("target/classes").toAbsolutePath() + File.pathSeparator + h2Jar;

        int exitCode = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-p", modulePath, "-d", classes, moduleInfo.toString(), main.toString());
        assertThat(exitCode).isZero();
        String output = Programs.run(
                Programs.getJavaPath(), "-p", modulePath + File.pathSeparator + classes, "-m", "app/app.Main");

        assertThat(output).contains("worker=7", "module=dev.idgen", "ddlReadable=true", "utilExported=false");
    }
}
