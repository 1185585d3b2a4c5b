/** Worker leases as Kubernetes Lease objects. */
@NullMarked
package dev.idgen.kubernetes;

import org.jspecify.annotations.NullMarked;
