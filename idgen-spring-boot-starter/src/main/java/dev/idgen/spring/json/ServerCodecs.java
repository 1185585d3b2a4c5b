package dev.idgen.spring.json;

import static dev.idgen.spring.internal.MapperLibrary.isSubtype;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.util.ClassUtils;

/**
 * Replaces the codecs in the components of Spring MVC and WebFlux that read requests and write responses. It accesses
 * their fields, because several of them have no getter, and the configuration callbacks also reach HTTP clients.
 */
final class ServerCodecs {
    private static final String MVC = "org.springframework.web.servlet.";
    private static final String WEBFLUX = "org.springframework.web.reactive.";
    private static final String EXCEPTION_RESOLVER = MVC + "mvc.method.annotation.ExceptionHandlerExceptionResolver";
    private static final String RESOLVER_COMPOSITE = MVC + "handler.HandlerExceptionResolverComposite";
    private static final String CONVERTERS = "messageConverters";
    private static final String READERS = "messageReaders";
    private static final String WRITERS = "messageWriters";

    /** The field that holds a list of codecs, or of exception resolvers, by the name of the component's class. */
    static final Map<String, String> FIELDS_BY_CLASS = Map.of(
            MVC + "mvc.method.annotation.RequestMappingHandlerAdapter",
            CONVERTERS,
            MVC + "function.support.RouterFunctionMapping",
            CONVERTERS,
            EXCEPTION_RESOLVER,
            CONVERTERS,
            RESOLVER_COMPOSITE,
            "resolvers",
            WEBFLUX + "result.method.annotation.RequestMappingHandlerAdapter",
            READERS,
            WEBFLUX + "function.server.support.RouterFunctionMapping",
            READERS,
            WEBFLUX + "result.method.annotation.AbstractMessageWriterResultHandler",
            WRITERS,
            WEBFLUX + "function.server.support.ServerResponseResultHandler",
            WRITERS,
            "org.springframework.boot.webflux.autoconfigure.error.AbstractErrorWebExceptionHandler",
            WRITERS);

    /** The types of the beans to search. A bean method may declare less than its bean's class. */
    static final List<String> BEAN_TYPES = List.of(
            MVC + "HandlerAdapter",
            MVC + "HandlerExceptionResolver",
            MVC + "function.support.RouterFunctionMapping",
            WEBFLUX + "HandlerAdapter",
            WEBFLUX + "HandlerResultHandler",
            WEBFLUX + "function.server.support.RouterFunctionMapping",
            "org.springframework.web.server.WebExceptionHandler");

    private final ListableBeanFactory beanFactory;
    private final CodecCopier copier;

    ServerCodecs(ListableBeanFactory beanFactory, CodecCopier copier) {
        this.beanFactory = beanFactory;
        this.copier = copier;
    }

    void replaceCodecs() {
        ClassLoader classLoader = ServerCodecs.class.getClassLoader();
        for (String type : BEAN_TYPES) {
            if (ClassUtils.isPresent(type, classLoader)) {
                replaceInComponents(beanFactory
                        .getBeansOfType(ClassUtils.resolveClassName(type, classLoader))
                        .values());
            }
        }
    }

    private void replaceInComponents(Collection<?> components) {
        for (Object component : components) {
            FIELDS_BY_CLASS.forEach((className, fieldName) -> {
                if (isSubtype(component.getClass(), className)) {
                    replaceInField(new DirectFieldAccessor(component), className, fieldName);
                }
            });
        }
    }

    @SuppressWarnings("unchecked")
    private void replaceInField(DirectFieldAccessor component, String className, String fieldName) {
        List<Object> elements =
                (List<Object>) Objects.requireNonNullElse(component.getPropertyValue(fieldName), List.of());
        if (className.equals(RESOLVER_COMPOSITE)) {
            replaceInComponents(elements);
        } else if (elements instanceof ArrayList && !className.startsWith(MVC + "function")) {
            // The component has already passed this list to its argument resolvers and return value handlers.
            List<Object> copies = copyCodecs(elements);
            elements.clear();
            elements.addAll(copies);
        } else {
            component.setPropertyValue(fieldName, copyCodecs(elements));
        }
    }

    /** Skips a Gson or JSON-B converter that is never selected, because Jackson precedes it for all its media types. */
    private List<Object> copyCodecs(List<Object> codecs) {
        List<Object> copies = new ArrayList<>();
        Set<MediaType> jacksonMediaTypes = new HashSet<>();
        for (Object codec : codecs) {
            boolean isShadowed = false;
            if (codec instanceof HttpMessageConverter<?> converter) {
                isShadowed = isSubtype(codec.getClass(), CodecCopier.GSON_OR_JSON_B_CONVERTER)
                        && jacksonMediaTypes.containsAll(converter.getSupportedMediaTypes());
                if (codec.getClass().getName().equals(CodecCopier.JACKSON_3_CONVERTER)) {
                    jacksonMediaTypes.addAll(converter.getSupportedMediaTypes());
                }
            }
            copies.add(isShadowed ? codec : copier.replace(codec));
        }
        return copies;
    }
}
