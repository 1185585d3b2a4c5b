/** The subset of JDBC that the lease store uses, implemented on an R2DBC connection factory. */
@NullMarked
package dev.idgen.spring.internal.r2dbc;

import org.jspecify.annotations.NullMarked;
