package dev.idgen.spring.forms;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.idgen.InvalidConfigurationException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.introspect.ObjectIdInfo;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.BeanSerializerBuilder;
import tools.jackson.databind.ser.ValueSerializerModifier;

/**
 * Rejects a {@link JsonIdentityInfo} that names an {@link OpaqueId} property. Jackson writes an object reference with the
 * default serializer of the property's type, which would expose the plain id.
 */
final class ObjectIdentityGuard extends ValueSerializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public BeanSerializerBuilder updateBuilder(
            SerializationConfig config, BeanDescription.Supplier bean, BeanSerializerBuilder builder) {
        ObjectIdInfo classIdentity = bean.get().getObjectIdInfo();
        for (BeanPropertyWriter property : builder.getProperties()) {
            if (classIdentity != null
                    && classIdentity.getPropertyName().hasSimpleName(property.getName())
                    && property.getAnnotation(OpaqueId.class) != null) {
                throw newOpaqueIdentityException(bean.getBeanClass());
            }
            JsonIdentityInfo propertyIdentity = property.getAnnotation(JsonIdentityInfo.class);
            if (propertyIdentity != null) {
                for (JavaType type = property.getType(); type != null; type = type.getContentType()) {
                    checkReferencedType(propertyIdentity, type.getRawClass());
                }
            }
        }
        return builder;
    }

    /** Uses reflection, because Jackson has not introspected {@code referencedType} yet. */
    private static void checkReferencedType(JsonIdentityInfo identity, Class<?> referencedType) {
        for (Member member : OpaqueMembers.findMembers(referencedType)) {
            if (getPropertyName(member).equalsIgnoreCase(identity.property())) {
                throw newOpaqueIdentityException(referencedType);
            }
        }
    }

    private static String getPropertyName(Member member) {
        JsonProperty annotation = ((AnnotatedElement) member).getAnnotation(JsonProperty.class);
        return annotation == null || annotation.value().isEmpty()
                ? member.getName().replaceFirst("^[gs]et(?=\\p{Lu})", "")
                : annotation.value();
    }

    private static InvalidConfigurationException newOpaqueIdentityException(Class<?> type) {
        return new InvalidConfigurationException(
                "@JsonIdentityInfo for " + type.getName() + " would expose the plain value of an @OpaqueId property.",
                "Use another property or another object id generator in @JsonIdentityInfo.");
    }
}
