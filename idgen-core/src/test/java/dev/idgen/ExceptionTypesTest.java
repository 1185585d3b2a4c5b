package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.idgen.internal.util.DaemonThreads;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.MemoryStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Callers distinguish invalid configuration, store failures and "no id available" by the exception's type. */
class ExceptionTypesTest {
    private static final class ThirdPartyException extends IdGenException {
        private static final long serialVersionUID = 1;

        ThirdPartyException() {
            super("Problem.", "Remedy.");
        }
    }

    private static SnowflakeGenerator.Builder newBuilder() {
        return SnowflakeGenerator.builder().store(new MemoryStore());
    }

    private static SnowflakeGenerator.Builder newBuilderWithFailingStore(RuntimeException failure) {
        return SnowflakeGenerator.builder().store(new MemoryStore() {
            @Override
            public synchronized List<LeaseRecord> readAll(String namespace) {
                throw failure;
            }

            @Override
            public synchronized LeaseRecord read(String namespace, int worker) {
                throw failure;
            }
        });
    }

    static List<ThrowingCallable> listInvalidConfigurations() {
        return List.of(
                () -> SnowflakeGenerator.builder().build(),
                () -> SnowflakeGenerator.builder()
                        .workerId(1)
                        .namespace("orders")
                        .build(),
                () -> newBuilder().namespace("a b"),
                () -> newBuilder().workerId(1024).build(),
                () -> newBuilder().datacenterId(32).build(),
                () -> newBuilder().workerCount(0),
                () -> newBuilder().datacenterId(0).workerCount(33).build(),
                () -> newBuilder().layout(IdLayout.SONYFLAKE).workerCount(2).build(),
                () -> newBuilder().leaseDuration(Duration.ofMillis(99)),
                () -> newBuilder()
                        .layout(IdLayout.SONYFLAKE)
                        .leaseDuration(Duration.ofMillis(199))
                        .build(),
                () -> newBuilder().maxClockDrift(Duration.ZERO),
                () -> IdLayout.DEFAULT.toBuilder().epoch(Instant.MIN),
                () -> IdLayout.DEFAULT.toBuilder().tick(Duration.ZERO),
                () -> IdLayout.DEFAULT.toBuilder().order(IdLayout.Field.WORKER));
    }

    @ParameterizedTest
    @MethodSource("listInvalidConfigurations")
    void invalidSettingThrowsInvalidConfigurationException(ThrowingCallable configuration) {
        assertThatThrownBy(configuration).isInstanceOf(InvalidConfigurationException.class);
    }

    @Test
    void layoutMismatchOnTheLeaseThreadThrowsInvalidConfigurationException() {
        LeaseStore store = new MemoryStore();
        newBuilder().store(store).build().close();

        assertThatThrownBy(newBuilder().store(store).layout(IdLayout.TWITTER)::build)
                .isInstanceOf(InvalidConfigurationException.class);
    }

    @Test
    void closedGeneratorAndWorkerInUseThrowNoIdAvailableException() {
        SnowflakeGenerator generator =
                SnowflakeGenerator.builder().workerId(930).build();
        assertThatThrownBy(SnowflakeGenerator.builder().workerId(930)::build)
                .isInstanceOf(NoIdAvailableException.class);

        generator.close();
        assertThatThrownBy(generator::nextId).isInstanceOf(NoIdAvailableException.class);
    }

    @Test
    void arbitraryStoreExceptionBecomesStoreFailureException() {
        RuntimeException failure = new IllegalStateException("Connection reset");
        try (SnowflakeGenerator generator =
                newBuilderWithFailingStore(failure).acquireOnFirstUse().build()) {
            assertThatThrownBy(generator::nextId)
                    .isInstanceOf(StoreFailureException.class)
                    .hasCause(failure);
            assertThatThrownBy(generator::fleet)
                    .isInstanceOf(StoreFailureException.class)
                    .hasCause(failure);
        }
    }

    @Test
    void storeThatRejectsEveryWriteCausesStoreFailureException() {
        LeaseStore readOnlyStore = new MemoryStore() {
            @Override
            public synchronized boolean compareAndSet(String expectedToken, LeaseRecord record) {
                return false;
            }
        };

        assertThatThrownBy(newBuilder().store(readOnlyStore)::build)
                .isInstanceOf(StoreFailureException.class)
                .hasMessageContaining("writable");
    }

    @Test
    void plainIdGenExceptionFromAStoreBecomesStoreFailureExceptionWithTheSameContent() {
        IOException cause = new IOException("Connection reset");
        StoreFailureException thrown = catchThrowableOfType(
                StoreFailureException.class,
                newBuilderWithFailingStore(new IdGenException("Problem.", "Remedy.", cause))::build);

        assertThat(thrown.problem()).isEqualTo("Problem.");
        assertThat(thrown.remedy()).isEqualTo("Remedy.");
        assertThat(thrown.getCause()).isSameAs(cause);
    }

    @Test
    void subclassThrownByAStoreKeepsItsType() {
        assertThatThrownBy(newBuilderWithFailingStore(new ThirdPartyException())::build)
                .isInstanceOf(ThirdPartyException.class);
        assertThatThrownBy(newBuilderWithFailingStore(new InvalidConfigurationException("Problem.", "Remedy."))::build)
                .isInstanceOf(InvalidConfigurationException.class);
    }

    static List<IdGenException> listBuiltInExceptions() {
        IOException cause = new IOException("Connection reset");
        return List.of(
                new IdGenException("Problem.", "Remedy.", cause),
                new InvalidConfigurationException("Problem.", "Remedy.", cause),
                new StoreFailureException("Problem.", "Remedy.", cause),
                new NoIdAvailableException("Problem.", "Remedy.", cause));
    }

    @ParameterizedTest
    @MethodSource("listBuiltInExceptions")
    void awaitKeepsTheTypeAndShowsTheCallersStackTrace(IdGenException failure) {
        assertThatThrownBy(() -> DaemonThreads.await(CompletableFuture.failedFuture(failure)))
                .isExactlyInstanceOf(failure.getClass())
                .hasMessage("Problem. Remedy.")
                .hasCause(failure.getCause())
                .hasStackTraceContaining("awaitKeepsTheType");
    }
}
