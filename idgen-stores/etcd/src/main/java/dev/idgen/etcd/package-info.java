/** Worker leases in etcd. */
@NullMarked
package dev.idgen.etcd;

import org.jspecify.annotations.NullMarked;
