package dev.idgen.spring.forms;

import com.fasterxml.jackson.annotation.JsonValue;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;

/** Finds {@link OpaqueId} by reflection, on a type that no mapper has introspected. */
final class OpaqueMembers {
    private static final Pattern FRAMEWORK_PACKAGE = Pattern.compile(
            "(java|jakarta|reactor|tools|com\\.fasterxml|org\\.(springframework|springdoc|hibernate))\\.");

    private OpaqueMembers() {}

    /** Returns the annotated fields and methods, including inherited ones. */
    static List<Member> findMembers(Class<?> type) {
        List<Member> members = new ArrayList<>();
        ReflectionUtils.doWithFields(type, members::add, OpaqueMembers::isOpaque);
        ReflectionUtils.doWithMethods(type, members::add, OpaqueMembers::isOpaque);
        return members;
    }

    /** Returns whether an opaque id is the whole JSON value of {@code type}, or the only parameter of a creator. */
    static boolean isIdWrapper(Class<?> type) {
        Stream<Executable> creators = Stream.concat(
                Stream.of(type.getDeclaredConstructors()),
                Stream.of(type.getDeclaredMethods()).filter(method -> Modifier.isStatic(method.getModifiers())));
        return creators.anyMatch(creator -> creator.getParameterCount() == 1 && isOpaque(creator.getParameters()[0]))
                || findMembers(type).stream()
                        .anyMatch(member -> ((AnnotatedElement) member).isAnnotationPresent(JsonValue.class));
    }

    /** Returns whether a type in a method signature of {@code controller} has an opaque member, at any depth. */
    static boolean isReachableFromMethods(Class<?> controller) {
        Deque<ResolvableType> pending = new ArrayDeque<>();
        if (isApplicationClass(controller)) {
            for (Method method : ReflectionUtils.getAllDeclaredMethods(controller)) {
                if (method.getAnnotations().length > 0) {
                    for (int index = -1; index < method.getParameterCount(); index++) {
                        pending.add(ResolvableType.forMethodParameter(
                                new MethodParameter(method, index).withContainingClass(controller)));
                    }
                }
            }
        }
        Set<String> visited = new HashSet<>();
        while (!pending.isEmpty()) {
            ResolvableType type = pending.remove();
            Class<?> rawClass = type.toClass();
            if (rawClass.isArray()) {
                pending.add(type.getComponentType());
            } else if (visited.add(type.getType().getTypeName() + rawClass.getName())) {
                pending.addAll(List.of(type.getGenerics()));
                if (isApplicationClass(rawClass) && visited.add(rawClass.getName())) {
                    if (!findMembers(rawClass).isEmpty()) {
                        return true;
                    }
                    ReflectionUtils.doWithFields(
                            rawClass,
                            field -> pending.add(ResolvableType.forField(field, rawClass)),
                            field -> !Modifier.isStatic(field.getModifiers()));
                }
            }
        }
        return false;
    }

    /** Excludes the frameworks, whose classes can refer to libraries that are absent. */
    private static boolean isApplicationClass(Class<?> type) {
        return !FRAMEWORK_PACKAGE.matcher(type.getName()).lookingAt();
    }

    private static boolean isOpaque(AnnotatedElement member) {
        return member.isAnnotationPresent(OpaqueId.class);
    }
}
