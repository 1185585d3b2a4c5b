/** The HTTP API, which serves ids to other services on Spring MVC or WebFlux. */
@NullMarked
package dev.idgen.spring.web;

import org.jspecify.annotations.NullMarked;
