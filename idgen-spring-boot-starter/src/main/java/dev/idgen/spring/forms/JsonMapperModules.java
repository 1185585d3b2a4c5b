package dev.idgen.spring.forms;

import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;

/**
 * Adds the starter's modules to a Jackson 3 mapper, since Spring Boot adds module beans only to the mappers that it
 * builds. Mappers are immutable, so the methods return a copy. They take an {@code Object}, so that the calling class
 * loads without Jackson 3.
 */
final class JsonMapperModules {
    private JsonMapperModules() {}

    /** Returns a subclass unchanged, because its copy would not have the bean's type. */
    static Object installInBean(Object bean, BeanFactory beanFactory) {
        return bean.getClass() == JsonMapper.class || bean.getClass() == ObjectMapper.class
                ? addModules(
                        (ObjectMapper) bean,
                        List.of(beanFactory.getBean(OpaqueIdModule.class), beanFactory.getBean(LargeLongModule.class)))
                : bean;
    }

    static Object installInHttpMapper(Object httpMapper, BeanFactory beanFactory) {
        ObjectMapper mapper = (ObjectMapper) httpMapper;
        if (!mapper.isEnabled(MapperFeature.USE_ANNOTATIONS)) {
            throw HttpMapperGuard.newIgnoredAnnotationException("a Jackson mapper that has USE_ANNOTATIONS disabled");
        }
        return addModules(mapper, List.of(beanFactory.getBean(OpaqueIdModule.class)));
    }

    private static ObjectMapper addModules(ObjectMapper mapper, List<JacksonModule> modules) {
        return mapper.registeredModules().containsAll(modules)
                ? mapper
                : mapper.rebuild().addModules(modules).build();
    }
}
