package dev.idgen.spring.forms;

import dev.idgen.forms.OpaqueIds;
import dev.idgen.spring.internal.MapperLibrary;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.stereotype.Controller;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/**
 * Configures the application's JSON mappers and handler adapters for {@link OpaqueId}, and validates its controllers.
 * Beans are matched by class name, because each of these libraries may be absent.
 */
final class FormsPostProcessor implements BeanPostProcessor, SmartInitializingSingleton {
    private final ListableBeanFactory beanFactory;
    private final Supplier<OpaqueIds> opaqueIds;
    private volatile boolean validateKeysAtStartup;

    FormsPostProcessor(ListableBeanFactory beanFactory, Supplier<OpaqueIds> opaqueIds, boolean hasKeys) {
        this.beanFactory = beanFactory;
        this.opaqueIds = opaqueIds;
        this.validateKeysAtStartup = hasKeys;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        MapperLibrary library = MapperLibrary.findLibrary(bean);
        if (library != null) {
            return switch (library) {
                case JACKSON_3 -> JsonMapperModules.installInBean(bean, beanFactory);
                case JACKSON_2 -> Jackson2Guard.installIn(bean);
                case GSON -> GsonGuard.installIn(bean);
                case JSON_B -> bean;
            };
        }
        for (Class<?> type = bean.getClass(); type != null; type = type.getSuperclass()) {
            switch (type.getName()) {
                case "org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter" ->
                    OpaqueIdConversionService.installIn(
                            ((RequestMappingHandlerAdapter) bean).getWebBindingInitializer(), opaqueIds);
                case "org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter" ->
                    OpaqueIdConversionService.installIn(
                            ((org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter)
                                            bean)
                                    .getWebBindingInitializer(),
                            opaqueIds);
                default -> {}
            }
        }
        if (ControllerValidator.validateController(AopProxyUtils.ultimateTargetClass(bean))) {
            validateKeysAtStartup = true;
        }
        return bean;
    }

    /** Returns whether the application has a key or an {@link OpaqueIds} bean, or a controller uses {@link OpaqueId}. */
    boolean usesOpaqueIds() {
        return validateKeysAtStartup
                || !beanFactory.containsBean(IdFormsAutoConfiguration.OPAQUE_IDS_BEAN)
                || Stream.of(beanFactory.getBeanNamesForAnnotation(Controller.class))
                        .map(beanFactory::getType)
                        .anyMatch(type -> type != null && OpaqueMembers.isReachableFromMethods(type));
    }

    /** Creates the lazy bean, so that an invalid or missing key fails the start-up instead of the first request. */
    @Override
    public void afterSingletonsInstantiated() {
        if (validateKeysAtStartup) {
            beanFactory.getBean(OpaqueIds.class);
        }
    }
}
