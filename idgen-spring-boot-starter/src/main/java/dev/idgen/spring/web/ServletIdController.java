package dev.idgen.spring.web;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Conditional;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** Maps the HTTP API on Spring MVC. */
@Controller
@RequestMapping(IdApi.BASE_PATH)
@Conditional(IdGenApiAutoConfiguration.OnApiEnabledCondition.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass(name = "org.springframework.web.servlet.DispatcherServlet")
class ServletIdController {
    private final IdApi api;

    ServletIdController(IdApi api) {
        this.api = api;
    }

    @GetMapping("/generate")
    void generateId(HttpServletResponse response) throws IOException {
        writeResponse(api.generateId(), response);
    }

    @PostMapping("/generate/batch")
    void generateBatch(HttpServletRequest request, HttpServletResponse response) throws IOException {
        writeResponse(
                api.generateBatch(request.getInputStream().readNBytes(BatchRequests.MAX_BODY_BYTES + 1)), response);
    }

    @GetMapping("/parse/{id}")
    void parseId(@PathVariable("id") String id, HttpServletResponse response) throws IOException {
        writeResponse(api.parseId(id), response);
    }

    @GetMapping("/status")
    void getStatus(HttpServletResponse response) throws IOException {
        writeResponse(api.getStatus(), response);
    }

    @GetMapping("/openapi.yaml")
    void getOpenApiDocument(HttpServletResponse response) throws IOException {
        writeResponse(api.readOpenApiDocument(), response);
    }

    private static void writeResponse(ApiResponse result, HttpServletResponse response) throws IOException {
        response.setStatus(result.getStatus().value());
        result.writeHeaders(response::setHeader);
        for (int index = 0; index < result.getChunkCount(); index++) {
            response.getOutputStream().write(result.formatChunk(index));
        }
    }
}
