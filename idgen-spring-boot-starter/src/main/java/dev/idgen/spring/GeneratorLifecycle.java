package dev.idgen.spring;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.ManagedGenerator;
import dev.idgen.config.IdGenSettings;
import dev.idgen.internal.util.Settings;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;

/** Creates the auto-configured generator, and controls when it acquires and releases its lease. */
final class GeneratorLifecycle implements SmartLifecycle, ApplicationListener<ContextClosedEvent> {
    /** Starts before web servers and message listeners, and stops after them but before the connection pool (phase 0). */
    static final int PHASE = 1;

    /** A bean that Spring creates only after Flyway, Liquibase or another database initializer has run. */
    static final class DatabaseInitializedMarker {}

    private final ConfigurableListableBeanFactory beanFactory;
    private final IdGenSettings settings;

    /** Read-locked during each acquisition, and write-locked from a checkpoint until the restore. */
    private final StampedLock checkpointLock = new StampedLock();

    private volatile @Nullable ManagedGenerator createdGenerator;
    private volatile boolean databaseInitialized;
    private volatile boolean running;
    private volatile boolean closing;

    GeneratorLifecycle(ConfigurableListableBeanFactory beanFactory, SpringStoreContext storeContext) {
        this.beanFactory = beanFactory;
        this.settings = IdGenSettings.read(storeContext);
    }

    <T extends ManagedGenerator> T createGenerator(Class<T> beanType) {
        ManagedGenerator generator = settings.newGenerator(this::runAcquisition);
        if (!beanType.isInstance(generator)) {
            throw new InvalidConfigurationException(
                    Settings.SEGMENT_ENABLED + " differs from its value during AOT processing, which defined the"
                            + " generator bean as a " + beanType.getSimpleName() + ".",
                    "Use the same value at build time and at run time.");
        }
        createdGenerator = generator;
        return beanType.cast(generator);
    }

    /** The generator passes each lease acquisition to this method, on the thread that needs the lease. */
    private void runAcquisition(Runnable acquisition) {
        initializeDatabase();
        Lock readLock = checkpointLock.asReadLock();
        readLock.lock();
        try {
            acquisition.run();
        } finally {
            readLock.unlock();
        }
    }

    /**
     * Runs the schema migrations before the lease table is created. If Flyway finds that table in a new schema, it fails,
     * or with baseline-on-migrate silently skips migration V1.
     */
    private void initializeDatabase() {
        if (databaseInitialized) {
            return;
        }
        try {
            beanFactory.getBean(IdGenAutoConfiguration.DATABASE_INITIALIZED_BEAN);
            databaseInitialized = true;
        } catch (BeanCreationException e) {
            // A circular reference means that a migration requests an id. Its tool has already inspected the schema.
            if (!e.contains(BeanCurrentlyInCreationException.class)) {
                throw e;
            }
        }
    }

    /** Acquires the lease. Spring takes its checkpoint on refresh, and exits a training run, just before this call. */
    @Override
    public void start() {
        if (settings.hasStoreOrWorker()
                && beanFactory.getBean(IdGenAutoConfiguration.GENERATOR_BEAN) instanceof ManagedGenerator generator) {
            initializeDatabase(); // The first id may be requested during shutdown, when Spring creates no more beans.
            if (settings.acquiresAtStartup()) {
                generator.acquire();
            }
        }
        running = true;
    }

    /**
     * Releases the lease when Spring stops its beans for a checkpoint. At shutdown the lease is kept until the generator
     * bean is closed, because other beans may insert rows in their destroy methods.
     */
    @Override
    public void stop() {
        running = false;
        ManagedGenerator generator = createdGenerator;
        if (generator != null && !closing) {
            generator.suspend();
        }
    }

    /** Blocks every thread that needs a lease until {@link #unblockAcquisition} is called. */
    void blockAcquisition() {
        checkpointLock.asWriteLock().lock();
    }

    void unblockAcquisition() {
        checkpointLock.tryUnlockWrite();
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        // Ignores the events of child contexts, which Spring also publishes to the parent.
        if (beanFactory.equals(event.getApplicationContext().getAutowireCapableBeanFactory())) {
            closing = true;
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
