package dev.idgen.spring.forms;

import com.google.gson.Gson;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.spring.internal.HttpMapperCustomizer;
import dev.idgen.spring.internal.MapperLibrary;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.Ordered;

/** Ensures that no mapper in HTTP handling writes or accepts the plain value of an {@link OpaqueId} property. */
final class HttpMapperGuard implements HttpMapperCustomizer, Ordered {
    private final ListableBeanFactory beanFactory;
    private final FormsPostProcessor postProcessor;

    HttpMapperGuard(ListableBeanFactory beanFactory, FormsPostProcessor postProcessor) {
        this.beanFactory = beanFactory;
        this.postProcessor = postProcessor;
    }

    /** First, because rebuilding a Jackson 3 mapper would discard the generator that writes ids as strings. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Object customizeMapper(MapperLibrary library, Object mapper) {
        return switch (library) {
            case JACKSON_2 -> Jackson2Guard.installIn(mapper);
            case JACKSON_3 ->
                postProcessor.usesOpaqueIds() ? JsonMapperModules.installInHttpMapper(mapper, beanFactory) : mapper;
            case GSON -> {
                if (beanFactory.getBeansOfType(Gson.class).containsValue(mapper)) {
                    yield mapper;
                }
                rejectIfOpaqueIdsAreUsed("a Gson instance that is not a bean");
                yield GsonGuard.installIn(mapper);
            }
            case JSON_B -> {
                rejectIfOpaqueIdsAreUsed("JSON-B");
                yield mapper;
            }
        };
    }

    private void rejectIfOpaqueIdsAreUsed(String mapperDescription) {
        if (postProcessor.usesOpaqueIds()) {
            throw newIgnoredAnnotationException(mapperDescription);
        }
    }

    static InvalidConfigurationException newIgnoredAnnotationException(String mapperDescription) {
        return new InvalidConfigurationException(
                "The application uses opaque ids, but handles HTTP bodies with " + mapperDescription
                        + ", which ignores @OpaqueId and would expose the plain id.",
                "Remove that message converter or codec, and use the application's Jackson 3 JsonMapper bean.");
    }
}
