package dev.idgen.spring.web;

import dev.idgen.spring.fixtures.RunningApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The application that scripts/benchmark-http-api measures: the API and an empty controller, with metrics enabled. */
@RestController
class BenchmarkApplication {
    @GetMapping("/empty")
    void returnEmptyBody() {}

    /** The arguments are the web application type and the port. */
    public static void main(String[] arguments) {
        RunningApplication application = new RunningApplication(
                WebApplicationType.valueOf(arguments[0]),
                BenchmarkApplication.class,
                "server.port=" + arguments[1],
                "idgen.api.enabled=true",
                "idgen.worker.id=1");
        application.context.registerShutdownHook();
    }
}
