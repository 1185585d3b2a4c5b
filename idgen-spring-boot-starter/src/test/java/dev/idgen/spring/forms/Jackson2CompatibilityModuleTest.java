package dev.idgen.spring.forms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.forms.OpaqueIds;
import dev.idgen.hibernate.SnowflakeId;
import dev.idgen.spring.fixtures.RunningApplication;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** An application that serves JSON through Spring Boot's spring-boot-jackson2 module. */
@ExtendWith(OutputCaptureExtension.class)
class Jackson2CompatibilityModuleTest {
    private static final long ID = 53814598558203905L;

    record OpaqueOrder(@OpaqueId long id) {}

    record PlainOrder(@SnowflakeId long id) {}

    @RestController
    static class OrderController {
        @GetMapping(path = "/opaque", produces = "application/json")
        OpaqueOrder getOpaqueOrder() {
            return new OpaqueOrder(ID);
        }

        @GetMapping("/list")
        List<Long> getList() {
            return List.of(7L, ID);
        }

        @PostMapping("/opaque")
        void acceptOpaqueOrder(@RequestBody OpaqueOrder order) {}

        @GetMapping("/plain/{id}")
        PlainOrder getPlainOrder(@PathVariable @OpaqueId long id) {
            return new PlainOrder(id);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void opaquePropertiesFailWhilePathVariablesAndSnowflakeIdsWork(WebApplicationType webType, CapturedOutput log) {
        try (RunningApplication application = new RunningApplication(
                webType,
                OrderController.class,
                "spring.http.converters.preferred-json-mapper=jackson2",
                "spring.http.codecs.preferred-json-mapper=jackson2",
                "idgen.opaque.keys=AAECAwQFBgcICQoLDA0ODw==")) {
            HttpResponse<String> written = application.get("/opaque");
            HttpResponse<String> read = application
                    .sendAsync(application
                            .newRequest("/opaque")
                            .header("Content-Type", "application/json")
                            .POST(HttpRequest.BodyPublishers.ofString("{\"id\":42}")))
                    .join();
            String token = application.context.getBean(OpaqueIds.class).encode(ID);

            assertThat(written.statusCode()).as(written.body()).isGreaterThanOrEqualTo(400);
            assertThat(written.body()).doesNotContain("" + ID);
            assertThat(read.statusCode()).isGreaterThanOrEqualTo(400);
            assertThat(application.get("/list").body()).isEqualTo("[7,\"" + ID + "\"]");
            assertThat(log).contains("Jackson 2 is not supported");
            assertThat(application.get("/plain/" + token).body()).isEqualTo("{\"id\":\"" + ID + "\"}");
        }
    }
}
