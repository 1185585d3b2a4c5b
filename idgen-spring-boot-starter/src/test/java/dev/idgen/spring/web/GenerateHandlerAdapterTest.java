package dev.idgen.spring.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.spring.fixtures.RunningApplication;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.server.ResponseStatusException;

class GenerateHandlerAdapterTest {
    @ControllerAdvice
    static class DenyingAdvice {
        @ModelAttribute
        void denyAccess() {
            throw new ResponseStatusException(HttpStatus.FORBIDDEN);
        }
    }

    @Test
    void modelAttributeAdviceCanDenyAccess() {
        try (RunningApplication application = new RunningApplication(
                WebApplicationType.REACTIVE, DenyingAdvice.class, "idgen.api.enabled=true", "idgen.worker.id=902")) {
            assertThat(application.get("/api/v1/id/generate").statusCode()).isEqualTo(403);
        }
    }
}
