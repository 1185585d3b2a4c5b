/**
 * Allocates ids from a range of time that the lease store has confirmed. Nothing here performs I/O. Not API.
 *
 * <h2>Design note</h2>
 *
 * <p>All times in this package are <em>ticks</em>: values of an id's time field. A <em>position</em> packs a tick and a
 * slot within that tick into one {@code long}, and {@link PositionEncoder} maps positions to ids in the same order. A
 * {@link Range} stores the position of the last id in one {@code AtomicLong}. To issue an id, {@link Issuer} reads that
 * position, computes a higher one and stores it with compare-and-set. It takes no lock and allocates no memory.
 *
 * <p>A thread can be paused for any length of time between its read and its compare-and-set. Three invariants make that
 * safe:
 *
 * <ol>
 *   <li>The position only increases, so a successful compare-and-set gives its caller positions that no other caller
 *       gets.
 *   <li>The position enters a new tick only after that tick was checked against the range's limit, and the limit never
 *       decreases, so the check cannot become stale. The fast path stays inside a checked tick and needs no check.
 *   <li>Before a worker is released or replaced, its range is <em>sealed</em>: the position is atomically replaced with
 *       {@code Range.SEALED}. Every pending compare-and-set then fails, and the replaced value is the final id. A sealed
 *       range is never reopened: each acquisition creates a new one, above that id.
 * </ol>
 *
 * <p>The lease thread interacts with callers only by publishing new {@link RangeBounds}, sealing a range and opening
 * the next. Callers reach it only through {@link RangeSource}.
 */
@NullMarked
package dev.idgen.internal.allocation;

import org.jspecify.annotations.NullMarked;
