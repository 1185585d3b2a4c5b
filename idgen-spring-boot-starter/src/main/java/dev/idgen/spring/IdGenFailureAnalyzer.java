package dev.idgen.spring;

import dev.idgen.IdGenException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Shows the problem and the remedy of any {@link IdGenException} in Spring Boot's start-up failure report. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class IdGenFailureAnalyzer extends AbstractFailureAnalyzer<IdGenException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, IdGenException cause) {
        return new FailureAnalysis(cause.problem(), cause.remedy(), cause);
    }
}
