package dev.idgen.spring.forms;

import dev.idgen.forms.OpaqueIds;
import java.util.function.Supplier;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.BeanDeserializerBuilder;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.StdValueInstantiator;

/**
 * Reads a wrapper such as {@code record OrderId(@OpaqueId @JsonValue long value)} from a token. By default, Jackson passes
 * a JSON number straight to a constructor that takes one {@code long}, without calling a deserializer.
 */
final class WrapperDeserializerModifier extends ValueDeserializerModifier {
    private static final long serialVersionUID = 1;

    private final transient Supplier<OpaqueIds> opaqueIds;

    WrapperDeserializerModifier(Supplier<OpaqueIds> opaqueIds) {
        this.opaqueIds = opaqueIds;
    }

    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription.Supplier bean, BeanDeserializerBuilder builder) {
        if (builder.getValueInstantiator() instanceof StdValueInstantiator instantiator
                && instantiator.canCreateFromLong()
                && OpaqueMembers.isIdWrapper(bean.getBeanClass())) {
            builder.setValueInstantiator(new TokenInstantiator(instantiator));
        }
        return builder;
    }

    /** Treats every JSON scalar as a token, so a plain id is rejected like any other invalid token. */
    private final class TokenInstantiator extends StdValueInstantiator {
        TokenInstantiator(StdValueInstantiator original) {
            super(original);
        }

        @Override
        public boolean canCreateFromString() {
            return true;
        }

        @Override
        public Object createFromString(DeserializationContext context, String token) {
            long id;
            try {
                id = opaqueIds.get().decode(token);
            } catch (IllegalArgumentException e) {
                throw context.weirdStringException(token, getValueClass(), e.getMessage());
            }
            return super.createFromLong(context, id);
        }

        @Override
        public Object createFromInt(DeserializationContext context, int value) {
            return createFromLong(context, value);
        }

        @Override
        public Object createFromLong(DeserializationContext context, long value) {
            return createFromString(context, Long.toString(value));
        }
    }
}
