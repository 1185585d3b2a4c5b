/** The health indicator, the {@code idgen} actuator endpoint and the Micrometer meters. */
@NullMarked
package dev.idgen.spring.actuate;

import org.jspecify.annotations.NullMarked;
