package dev.idgen.lease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdLayout;
import dev.idgen.SnowflakeGenerator;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The tests that every store must pass. Each test has its own namespace, so all of them can share one store. The class
 * is published, so it depends only on JUnit and AssertJ.
 */
public abstract class LeaseStoreContract {
    /** Long enough not to expire on a busy machine. */
    private static final Duration LONG_LEASE = Duration.ofSeconds(6);

    protected final String namespace = "test-" + UUID.randomUUID();

    /** Returns the same store on every call. */
    protected abstract LeaseStore store();

    /** Deletes the namespace's records directly on the server, to simulate data loss. */
    protected abstract void wipe() throws Exception;

    /** Whether the store implements {@link LeaseStore#currentTimeMillis}. */
    protected boolean tellsTime() {
        return true;
    }

    protected LeaseRecord record(int worker, String token) {
        return createRecord(namespace, worker, token);
    }

    private static LeaseRecord createRecord(String namespace, int worker, String token) {
        return new LeaseRecord(namespace, worker, token, "owner", 1, 2, false, "layout", "host", "address", 3, 4);
    }

    protected SnowflakeGenerator.Builder generator() {
        return SnowflakeGenerator.builder().store(store()).namespace(namespace).leaseDuration(Duration.ofSeconds(2));
    }

    private static <T> List<T> runConcurrently(int threadCount, IntFunction<T> task) throws InterruptedException {
        CyclicBarrier barrier = new CyclicBarrier(threadCount);
        List<Callable<T>> calls = IntStream.range(0, threadCount)
                .<Callable<T>>mapToObj(index -> () -> {
                    barrier.await();
                    return task.apply(index);
                })
                .toList();
        try (ExecutorService executor = Executors.newFixedThreadPool(threadCount)) {
            return executor.invokeAll(calls).stream()
                    .map(LeaseStoreContract::getResult)
                    .toList();
        }
    }

    private static <T> T getResult(Future<T> completed) {
        if (completed.state() == Future.State.FAILED) {
            throw new AssertionError(completed.exceptionNow());
        }
        return completed.resultNow();
    }

    /** Whether the store implements {@link LeaseStore#readOtherNamespaces}. */
    protected boolean readsOtherNamespaces() {
        return false;
    }

    @Test
    void readsOneWorkerOfOtherNamespaces() {
        LeaseRecord other = createRecord(namespace + "-other", 77, "token");
        store().compareAndSet(null, other);
        store().compareAndSet(null, createRecord(other.namespace(), 777, "token"));
        store().compareAndSet(null, record(77, "token"));

        List<LeaseRecord> records = store().readOtherNamespaces(namespace, 77);

        assertThat(records)
                .allMatch(found -> found.worker() == 77 && !found.namespace().equals(namespace));
        if (readsOtherNamespaces()) {
            assertThat(records).contains(other);
        }
    }

    @Test
    void newNamespaceIsEmpty() {
        assertThat(store().readAll(namespace)).isEmpty();
        assertThat(store().read(namespace, 0)).isNull();
    }

    @Test
    void returnsEveryFieldAsItWasWritten() {
        String specialCharacters = "Zoë's \"host\"; DROP TABLE idgen_lease; -- \\ %s {a=b}\n";
        LeaseRecord full = new LeaseRecord(
                namespace,
                65535,
                "a",
                "b",
                Long.MAX_VALUE - 1,
                Long.MAX_VALUE,
                true,
                "x".repeat(255),
                specialCharacters,
                "::1",
                5,
                6);
        LeaseRecord empty = new LeaseRecord(namespace, LeaseRecord.HEADER, "c", "", -1, 0, false, "", "", "", 0, 0);

        assertThat(store().compareAndSet(null, full)).isTrue();
        assertThat(store().compareAndSet(null, empty)).isTrue();

        assertThat(store().read(namespace, 65535)).isEqualTo(full);
        assertThat(store().readAll(namespace)).containsExactlyInAnyOrder(full, empty);
    }

    @Test
    void createsRecordOnlyIfAbsent() {
        store().compareAndSet(null, record(1, "first"));

        assertThat(store().compareAndSet(null, record(1, "second"))).isFalse();
        assertThat(store().read(namespace, 1)).isEqualTo(record(1, "first"));
    }

    @Test
    void updatesRecordOnlyIfTokenMatches() {
        store().compareAndSet(null, record(1, "first"));

        assertThat(store().compareAndSet("first", record(1, "second"))).isTrue();
        assertThat(store().compareAndSet("first", record(1, "third"))).isFalse();
        assertThat(store().read(namespace, 1)).isEqualTo(record(1, "second"));
    }

    @Test
    void updateDoesNotRecreateDeletedRecord() throws Exception {
        store().compareAndSet(null, record(1, "first"));
        wipe();

        assertThat(store().compareAndSet("first", record(1, "second"))).isFalse();
        assertThat(store().read(namespace, 1)).isNull();
    }

    @Test
    void isolatesNamespacesWithSimilarNames() {
        List<String> names = List.of(
                namespace,
                namespace + "-1",
                namespace + "_1",
                namespace + ".1",
                namespace + "-",
                namespace + "x".repeat(22));
        for (String name : names) {
            assertThat(store().compareAndSet(null, createRecord(name, 1, "token")))
                    .isTrue();
        }
        for (String name : names) {
            assertThat(store().readAll(name)).containsExactly(createRecord(name, 1, "token"));
        }
    }

    @Test
    void exactlyOneConcurrentWriteSucceeds() throws Exception {
        String expected = null;
        for (int round = 0; round < 5; round++) {
            String previous = expected;
            String prefix = round + "-";
            List<Boolean> results = runConcurrently(8, i -> store().compareAndSet(previous, record(1, prefix + i)));

            assertThat(results).containsOnlyOnce(true);
            expected = prefix + results.indexOf(true);
            assertThat(store().read(namespace, 1).token()).isEqualTo(expected);
        }
    }

    @Test
    void reportsServerTimeInUnixMilliseconds() {
        long before = System.currentTimeMillis();
        OptionalLong time = store().currentTimeMillis();

        assertThat(time.isPresent()).isEqualTo(tellsTime());
        time.ifPresent(millis -> assertThat(millis).isBetween(before - 2000, System.currentTimeMillis() + 2000));
    }

    @Test
    void concurrentGeneratorsWithSkewedClocksAcquireDistinctWorkers() throws Exception {
        Duration lease = Duration.ofSeconds(store().canForget() ? 5 : 120);
        List<SnowflakeGenerator> generators = runConcurrently(
                32,
                i -> generator()
                        .datacenterId(3)
                        .leaseDuration(lease)
                        .clock(Clock.offset(Clock.systemUTC(), Duration.ofMillis((i - 16) * 500L)))
                        .build());
        try {
            assertThat(generators.stream()
                            .map(ids -> IdLayout.DEFAULT.decode(ids.nextId()).worker()))
                    .doesNotHaveDuplicates()
                    .allMatch(worker -> worker / 32 == 3);
        } finally {
            generators.forEach(SnowflakeGenerator::close);
        }
    }

    @Test
    void fixedWorkerConflictIdentifiesCurrentHolder() {
        try (SnowflakeGenerator first =
                generator().leaseDuration(LONG_LEASE).workerId(7).build()) {
            assertThatThrownBy(generator().leaseDuration(LONG_LEASE).workerId(7)::build)
                    .hasMessageContainingAll(
                            "Worker 7", "pid " + ProcessHandle.current().pid(), "idgen.worker.offset");
            assertThat(first.status().lease().conflicts()).isZero();
        }
    }

    @Test
    void successorWithEarlierClockIssuesAboveCrashedHolder() {
        FaultInjectingStore faultyStore = new FaultInjectingStore(store());
        try (SnowflakeGenerator crashed =
                generator().store(faultyStore).workerId(7).build()) {
            faultyStore.disconnect();
            Clock earlier = Clock.offset(Clock.systemUTC(), Duration.ofSeconds(-30));
            try (SnowflakeGenerator successor =
                    generator().workerId(7).clock(earlier).build()) {
                assertThat(successor.nextId()).isGreaterThan(crashed.nextId());
            }
        }
    }

    @Test
    @Timeout(60)
    void holderRecreatesRecordAndHeaderAfterDataLoss() throws Exception {
        try (SnowflakeGenerator holder = generator().leaseDuration(LONG_LEASE).build()) {
            LeaseRecord before = holder.leases().getFirst();
            wipe();

            while (store().readAll(namespace).size() < 2) {
                Thread.sleep(10);
            }
            LeaseRecord after = holder.leases().getFirst();
            assertThat(after.worker()).isEqualTo(before.worker());
            assertThat(after.owner()).isEqualTo(before.owner());
            assertThat(after.ceiling()).isGreaterThanOrEqualTo(before.ceiling());
        }
    }
}
