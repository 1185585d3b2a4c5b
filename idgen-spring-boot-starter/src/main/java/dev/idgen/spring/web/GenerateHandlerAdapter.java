package dev.idgen.spring.web;

import java.lang.reflect.Method;
import java.util.Objects;
import org.springframework.context.ApplicationContext;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.ReflectionUtils.MethodFilter;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Calls {@link ReactiveIdController#generateId} directly, because WebFlux's model, argument and result handling costs
 * more than generating and sending an id. Filters, request mapping, CORS and metrics apply as usual. It leaves the call
 * to WebFlux if an aspect or a {@link ModelAttribute} method applies to the controller, since either can deny access.
 */
final class GenerateHandlerAdapter implements HandlerAdapter, Ordered {
    private static final Method GENERATE_METHOD = Objects.requireNonNull(
            ReflectionUtils.findMethod(ReactiveIdController.class, "generateId", ServerHttpResponse.class));

    private final boolean hasModelAdvice;

    GenerateHandlerAdapter(ApplicationContext context) {
        MethodFilter isModelMethod = method -> AnnotatedElementUtils.hasAnnotation(method, ModelAttribute.class);
        hasModelAdvice = ControllerAdviceBean.findAnnotatedBeans(context).stream()
                .filter(advice -> advice.isApplicableToBeanType(ReactiveIdController.class))
                .map(ControllerAdviceBean::getBeanType)
                .anyMatch(type -> type == null
                        || !MethodIntrospector.selectMethods(type, isModelMethod)
                                .isEmpty());
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public boolean supports(Object handler) {
        return !hasModelAdvice
                && handler instanceof HandlerMethod method
                && method.getBean().getClass() == ReactiveIdController.class
                && method.getMethod().equals(GENERATE_METHOD);
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        ReactiveIdController controller = (ReactiveIdController) ((HandlerMethod) handler).getBean();
        return controller.generateId(exchange.getResponse()).cast(HandlerResult.class);
    }
}
