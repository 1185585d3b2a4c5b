/**
 * The lease protocol, which acquires, renews and releases workers. Not API.
 *
 * <p>Each class calls the next: {@code LeaseThread} schedules the work, {@code LeaseKeeper} applies a generator's leases
 * to its range, {@code WorkerLease} runs the protocol for one worker (which {@code WorkerSelector} chooses), and {@code
 * LeaseRepository} reads and writes the records. Only the lease thread uses the last four, so they need no
 * synchronization. Times in records are Unix milliseconds, which {@code LeaseKeeper} converts to ticks.
 */
@NullMarked
package dev.idgen.internal.worker;

import org.jspecify.annotations.NullMarked;
