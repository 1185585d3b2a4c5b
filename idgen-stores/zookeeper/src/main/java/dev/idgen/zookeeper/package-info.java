/** Worker leases as persistent ZooKeeper nodes. */
@NullMarked
package dev.idgen.zookeeper;

import org.jspecify.annotations.NullMarked;
