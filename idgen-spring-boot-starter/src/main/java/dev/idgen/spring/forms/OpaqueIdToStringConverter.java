package dev.idgen.spring.forms;

import dev.idgen.forms.OpaqueIds;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.converter.ConditionalGenericConverter;

/** Encodes an {@link OpaqueId} as its token when Spring converts it to a string for a link or a form field. */
final class OpaqueIdToStringConverter implements ConditionalGenericConverter {
    private final Supplier<OpaqueIds> opaqueIds;

    OpaqueIdToStringConverter(Supplier<OpaqueIds> opaqueIds) {
        this.opaqueIds = opaqueIds;
    }

    @Override
    public Set<ConvertiblePair> getConvertibleTypes() {
        return Set.of(new ConvertiblePair(Long.class, String.class));
    }

    @Override
    public boolean matches(TypeDescriptor sourceType, TypeDescriptor targetType) {
        return sourceType.hasAnnotation(OpaqueId.class);
    }

    @Override
    public @Nullable Object convert(@Nullable Object source, TypeDescriptor sourceType, TypeDescriptor targetType) {
        return source == null ? null : opaqueIds.get().encode((Long) source);
    }
}
