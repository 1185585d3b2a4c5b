package dev.idgen.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;

/** Runs tasks on several threads that start together. */
public final class Threads {
    private Threads() {}

    /** Calls {@code task} with each thread index, and returns the results in index order. */
    public static <T> List<T> runConcurrently(int threadCount, IntFunction<T> task)
            throws InterruptedException, ExecutionException {
        return runConcurrently(Executors.newFixedThreadPool(threadCount), threadCount, task);
    }

    /** As {@link #runConcurrently(int, IntFunction)}, on {@code executor}, which is shut down afterwards. */
    public static <T> List<T> runConcurrently(ExecutorService executor, int threadCount, IntFunction<T> task)
            throws InterruptedException, ExecutionException {
        try {
            CyclicBarrier startBarrier = new CyclicBarrier(threadCount);
            List<Future<T>> futures = new ArrayList<>();
            for (int i = 0; i < threadCount; i++) {
                int threadIndex = i;
                futures.add(executor.submit(() -> {
                    startBarrier.await();
                    return task.apply(threadIndex);
                }));
            }
            List<T> results = new ArrayList<>();
            for (Future<T> future : futures) {
                results.add(future.get());
            }
            return results;
        } finally {
            executor.shutdownNow();
        }
    }
}
