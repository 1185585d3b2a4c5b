package dev.idgen.spring.persistence;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.hibernate.internal.IdRules;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Assigns ids to the parameters of an insert, before MyBatis evaluates dynamic SQL and MyBatis-Plus assigns its own. */
@Intercepts(
        @Signature(
                type = Executor.class,
                method = "update",
                args = {MappedStatement.class, Object.class}))
final class MyBatisIdInterceptor implements Interceptor {
    private record Property(String name, GeneratedAttribute attribute, boolean isWritable) {}

    /** @param nestedFields the fields that can hold entities */
    private record ParameterModel(List<Property> properties, List<Field> nestedFields) {}

    private final Configuration configuration;
    private final IdSource idSource;
    private final Map<Class<?>, ParameterModel> modelsByType = new ConcurrentHashMap<>();

    MyBatisIdInterceptor(Configuration configuration, IdSource idSource) {
        this.configuration = configuration;
        this.idSource = idSource;
    }

    @Override
    public Object intercept(Invocation invocation) throws Throwable {
        Object[] arguments = invocation.getArgs();
        if (((MappedStatement) arguments[0]).getSqlCommandType() == SqlCommandType.INSERT) {
            InsertAssignment assignment = new InsertAssignment();
            assignment.visitValue(arguments[1]);
            assignment.assignIds();
        }
        return invocation.proceed();
    }

    private ParameterModel createModel(Object object) {
        Class<?> type = object.getClass();
        List<Property> properties = new ArrayList<>();
        AnnotatedProperties.findAnnotations(type).forEach((name, annotation) -> {
            MetaObject accessor = configuration.newMetaObject(object);
            properties.add(new Property(
                    name,
                    GeneratedAttribute.of(type, name, accessor.getGetterType(name), annotation),
                    !type.isRecord() && accessor.hasSetter(name)));
        });
        List<Field> nestedFields = new ArrayList<>();
        ReflectionUtils.doWithFields(
                type,
                nestedFields::add,
                field -> !Modifier.isStatic(field.getModifiers())
                        && canHoldEntities(field.getType())
                        && field.trySetAccessible());
        return new ParameterModel(properties, nestedFields);
    }

    private static boolean canHoldEntities(Class<?> type) {
        return Collection.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type)
                || Object[].class.isAssignableFrom(type)
                || !AnnotatedProperties.findAnnotations(type).isEmpty();
    }

    /** Collects the entities of one statement first, so that a rejected statement modifies none of them. */
    private final class InsertAssignment {
        private record Target(MetaObject accessor, Property property) {}

        /** MyBatis passes each argument under several names. */
        private final Set<Object> visited = Collections.newSetFromMap(new IdentityHashMap<>(4));

        private final Set<Class<?>> entityTypes = new HashSet<>();
        private final List<Target> targets = new ArrayList<>();
        private @Nullable InvalidConfigurationException assignedValueError;

        void visitValue(@Nullable Object value) throws ReflectiveOperationException {
            if (value == null || !visited.add(value)) {
                return;
            }
            switch (value) {
                case Map<?, ?> map -> visitValues(map.values());
                case Collection<?> collection -> visitValues(collection);
                case Object[] array -> visitValues(Arrays.asList(array));
                default -> visitObject(value);
            }
        }

        private void visitValues(Collection<?> values) throws ReflectiveOperationException {
            for (Object value : values) {
                visitValue(value);
            }
        }

        private void visitObject(Object object) throws ReflectiveOperationException {
            ParameterModel model = modelsByType.computeIfAbsent(object.getClass(), _ -> createModel(object));
            boolean isInserted = false;
            for (Property property : model.properties()) {
                entityTypes.add(object.getClass());
                isInserted |= visitProperty(configuration.newMetaObject(object), property);
            }
            // The children of a new entity get their ids from the statement that inserts them.
            if (!isInserted) {
                for (Field field : model.nestedFields()) {
                    visitValue(field.get(object));
                }
            }
        }

        /** Returns whether the property's value is valid for a new row. */
        private boolean visitProperty(MetaObject accessor, Property property) {
            GeneratedAttribute attribute = property.attribute();
            Object value = accessor.getValue(property.name());
            if (IdRules.isAssigned(value)) {
                if (!attribute.allowAssigned() && assignedValueError == null) {
                    assignedValueError = IdRules.createAssignedValueException(attribute.qualifiedName(), value);
                }
                return attribute.allowAssigned();
            }
            if (!property.isWritable()) {
                throw new InvalidConfigurationException(
                        attribute.qualifiedName() + " is read-only, so MyBatis cannot set its id.",
                        "Use a class with a field, or pass a value from IdGenerator.nextId() and set"
                                + " @SnowflakeId(allowAssigned = true).");
            }
            targets.add(new Target(accessor, property));
            return true;
        }

        void assignIds() {
            // With entities of several classes, one that has an id is a saved row that the new row refers to.
            if (assignedValueError != null && entityTypes.size() == 1) {
                throw assignedValueError;
            }
            for (Target target : targets) {
                target.accessor()
                        .setValue(
                                target.property().name(),
                                idSource.generateValue(target.property().attribute()));
            }
        }
    }
}
