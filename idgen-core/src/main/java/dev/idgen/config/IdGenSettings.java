package dev.idgen.config;

import static dev.idgen.internal.util.Settings.CLOCK_MAX_DRIFT;
import static dev.idgen.internal.util.Settings.CLOCK_MAX_OBSERVED_LEAD;
import static dev.idgen.internal.util.Settings.CLOCK_MAX_REGRESSION;
import static dev.idgen.internal.util.Settings.DATACENTER_ID;
import static dev.idgen.internal.util.Settings.LEASE_ACQUIRE;
import static dev.idgen.internal.util.Settings.LEASE_DURATION;
import static dev.idgen.internal.util.Settings.LEASE_JDBC_ALLOW_SECOND_TABLE;
import static dev.idgen.internal.util.Settings.LEASE_NAMESPACE;
import static dev.idgen.internal.util.Settings.LEASE_STORE;
import static dev.idgen.internal.util.Settings.SEGMENT_ENABLED;
import static dev.idgen.internal.util.Settings.SEGMENT_START_ABOVE;
import static dev.idgen.internal.util.Settings.WORKER_COUNT;

import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.ManagedGenerator;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.internal.util.Setting;
import dev.idgen.internal.util.SettingReader;
import dev.idgen.internal.util.Settings;
import dev.idgen.internal.worker.WorkerPool;
import dev.idgen.jdbc.JdbcLeaseStore;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.LeaseStoreProvider;
import dev.idgen.segment.SegmentGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Creates a generator from the {@code idgen.*} settings, by the same rules for every framework. */
public final class IdGenSettings {
    private final LeaseStoreProvider.Context context;
    private final SettingReader settings;
    private final IdLayout layout;
    private final @Nullable Integer fixedWorker;
    private final @Nullable String storeName;
    private final boolean acquiresAtStartup;
    private final boolean segmentsEnabled;
    private final SegmentLowerBounds segmentLowerBounds;
    private final SnowflakeGenerator.Builder builder = SnowflakeGenerator.builder();

    private IdGenSettings(LeaseStoreProvider.Context context) {
        this.context = context;
        this.settings = new SettingReader(context::setting);
        this.layout = LayoutSettings.read(settings);
        WorkerPool pool = WorkerPool.of(layout, settings.find(DATACENTER_ID).orElse(null));
        this.fixedWorker = FixedWorker.resolve(settings, pool);
        this.storeName = settings.find(LEASE_STORE)
                .map(name -> name.toLowerCase(Locale.ROOT).replace('_', '-'))
                .orElse(null);
        this.acquiresAtStartup = settings.get(LEASE_ACQUIRE).equals("at-startup");
        this.segmentsEnabled = settings.get(SEGMENT_ENABLED);
        this.segmentLowerBounds = SegmentLowerBounds.read(settings);
        configureBuilder();
        rejectInapplicableSettings();
    }

    /**
     * Reads and validates the settings, without requesting any client from the context.
     *
     * @throws InvalidConfigurationException if a setting is malformed, is out of range or contradicts another
     */
    public static IdGenSettings read(LeaseStoreProvider.Context context) {
        return new IdGenSettings(context);
    }

    private void configureBuilder() {
        builder.layout(layout)
                .acquireOnFirstUse()
                .workerCount(settings.get(WORKER_COUNT))
                .maxClockDrift(settings.get(CLOCK_MAX_DRIFT))
                .maxObservedLead(settings.get(CLOCK_MAX_OBSERVED_LEAD));
        if (fixedWorker != null) {
            builder.workerId(fixedWorker);
        }
        settings.find(DATACENTER_ID).ifPresent(builder::datacenterId);
        settings.find(LEASE_NAMESPACE).ifPresent(builder::namespace);
        settings.find(LEASE_DURATION).ifPresent(builder::leaseDuration);
        settings.find(CLOCK_MAX_REGRESSION).ifPresent(builder::maxClockRegression);
    }

    private void rejectInapplicableSettings() {
        for (Setting<?> setting : Settings.getAll()) {
            boolean inapplicable = segmentsEnabled ? isSnowflakeOnly(setting) : setting.equals(SEGMENT_START_ABOVE);
            if (inapplicable && settings.isSet(setting)) {
                throw new InvalidConfigurationException(
                        setting + " is set, but has no effect while " + SEGMENT_ENABLED + " is " + segmentsEnabled
                                + ".",
                        "Remove " + setting + ", or change " + SEGMENT_ENABLED + ".");
            }
        }
    }

    private static boolean isSnowflakeOnly(Setting<?> setting) {
        return setting.equals(LEASE_DURATION)
                || Stream.of("idgen.datacenter.", "idgen.worker.", "idgen.layout.", "idgen.clock.")
                        .anyMatch(setting.name()::startsWith);
    }

    public IdLayout layout() {
        return layout;
    }

    /** Whether the framework should call {@link ManagedGenerator#acquire} during its start-up. */
    public boolean acquiresAtStartup() {
        return acquiresAtStartup;
    }

    /** Whether a lease store or a fixed worker is configured. A generator needs at least one of them. */
    public boolean hasStoreOrWorker() {
        return fixedWorker != null
                || (storeName == null ? context.client(DataSource.class) != null : !storeName.equals("none"));
    }

    /**
     * Creates a generator without any I/O. Closing the generator closes its store.
     *
     * @throws InvalidConfigurationException if the configured store cannot be created, or if there is neither a store
     *     nor a fixed worker
     */
    public ManagedGenerator newGenerator() {
        return newGenerator(Runnable::run);
    }

    /**
     * Like {@link #newGenerator()}, for a framework that intercepts the acquisition of a worker.
     *
     * @param acquisitionExecutor receives each acquisition on the thread that needs an id, and must run it there
     */
    public ManagedGenerator newGenerator(Executor acquisitionExecutor) {
        LeaseStore store = createStore();
        if (segmentsEnabled) {
            return createSegmentGenerator(store, acquisitionExecutor);
        }
        if (store != null) {
            builder.store(store);
        }
        return builder.managedBy(acquisitionExecutor).build();
    }

    /** Closes {@code store} on a failure, because no generator owns it yet. */
    SegmentGenerator createSegmentGenerator(@Nullable LeaseStore store, Executor acquisitionExecutor) {
        if (store == null) {
            throw new InvalidConfigurationException(
                    SEGMENT_ENABLED + " is true, but there is no store for the counter.", "Provide a DataSource.");
        }
        try {
            return buildSegmentGenerator(store, acquisitionExecutor);
        } catch (RuntimeException | Error e) {
            store.close();
            throw e;
        }
    }

    private SegmentGenerator buildSegmentGenerator(LeaseStore store, Executor acquisitionExecutor) {
        SegmentGenerator.Builder segmentBuilder =
                SegmentGenerator.builder(store).managedBy(acquisitionExecutor).acquireOnFirstUse();
        settings.find(LEASE_NAMESPACE).ifPresent(segmentBuilder::namespace);
        segmentLowerBounds.numbers().forEach(segmentBuilder::startAbove);
        for (String column : segmentLowerBounds.columns()) {
            DataSource dataSource = context.client(DataSource.class);
            if (dataSource == null) {
                throw SEGMENT_START_ABOVE.invalidValue(
                        column, "a number, because there is no DataSource to read a column from");
            }
            segmentBuilder.startAbove(dataSource, column);
        }
        return segmentBuilder.build();
    }

    private @Nullable LeaseStore createStore() {
        if ("none".equals(storeName)) {
            return null;
        }
        if (storeName == null || storeName.equals("jdbc")) {
            DataSource dataSource = context.client(DataSource.class);
            if (dataSource == null && storeName != null) {
                throw new InvalidConfigurationException(
                        LEASE_STORE + " is jdbc, but the application has no DataSource.",
                        "Configure one, or choose another store.");
            }
            if (dataSource == null) {
                return null;
            }
            return settings.get(LEASE_JDBC_ALLOW_SECOND_TABLE)
                    ? JdbcLeaseStore.allowingSecondTable(dataSource)
                    : new JdbcLeaseStore(dataSource);
        }
        List<String> availableStores = new ArrayList<>(List.of("jdbc", "none"));
        for (LeaseStoreProvider provider : loadStoreProviders()) {
            if (provider.name().equals(storeName)) {
                return provider.create(context);
            }
            availableStores.add(provider.name());
        }
        throw LEASE_STORE.invalidValue(
                storeName, "one of " + availableStores + ", or add that store's module to the class path");
    }

    static Iterable<LeaseStoreProvider> loadStoreProviders() {
        return ServiceLoader.load(LeaseStoreProvider.class, IdGenSettings.class.getClassLoader());
    }
}
