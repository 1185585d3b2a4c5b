package dev.idgen.spring.forms;

import dev.idgen.InvalidConfigurationException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.stereotype.Controller;
import org.springframework.util.ReflectionUtils;

/** Rejects {@link OpaqueId} on a controller's return values and request bodies, where it would have no effect. */
final class ControllerValidator {
    private static final String REQUEST_BODY_ANNOTATION = "org.springframework.web.bind.annotation.RequestBody";

    private ControllerValidator() {}

    /** Returns whether {@code beanClass} is a controller with an {@link OpaqueId} parameter, which requires a key. */
    static boolean validateController(Class<?> beanClass) {
        // Most beans are Spring's own, and searching a class for an annotation is slow.
        if (beanClass.getName().startsWith("org.springframework.")
                || !AnnotatedElementUtils.hasAnnotation(beanClass, Controller.class)) {
            return false;
        }
        boolean hasOpaqueParameter = false;
        for (Method method : ReflectionUtils.getAllDeclaredMethods(beanClass)) {
            if (method.isAnnotationPresent(OpaqueId.class)) {
                throw newNoEffectException(formatMethod(method), "returned");
            }
            for (Parameter parameter : method.getParameters()) {
                boolean isOpaque = parameter.isAnnotationPresent(OpaqueId.class);
                if (isOpaque && AnnotatedElementUtils.isAnnotated(parameter, REQUEST_BODY_ANNOTATION)) {
                    throw newNoEffectException("the request body of " + formatMethod(method), "accepted");
                }
                hasOpaqueParameter |= isOpaque;
            }
        }
        return hasOpaqueParameter;
    }

    private static String formatMethod(Method method) {
        return method.getDeclaringClass().getName() + "." + method.getName() + "()";
    }

    private static InvalidConfigurationException newNoEffectException(String location, String outcome) {
        return new InvalidConfigurationException(
                "@OpaqueId on " + location + " has no effect, and the plain id would be " + outcome + ".",
                "Wrap the id in a record or class that has an @OpaqueId property.");
    }
}
