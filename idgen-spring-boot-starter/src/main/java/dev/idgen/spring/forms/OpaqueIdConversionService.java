package dev.idgen.spring.forms;

import dev.idgen.forms.OpaqueIds;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.web.bind.support.ConfigurableWebBindingInitializer;
import org.springframework.web.bind.support.WebBindingInitializer;

/**
 * Decodes request values for parameters annotated with {@link OpaqueId}.
 *
 * <p>It wraps the conversion service instead of adding a converter. When a converter fails, Spring falls back to its
 * default property editor, which would accept the plain id.
 */
final class OpaqueIdConversionService implements ConversionService {
    private final ConversionService delegate;
    private final Supplier<OpaqueIds> opaqueIds;

    private OpaqueIdConversionService(ConversionService delegate, Supplier<OpaqueIds> opaqueIds) {
        this.delegate = delegate;
        this.opaqueIds = opaqueIds;
    }

    static void installIn(@Nullable WebBindingInitializer initializer, Supplier<OpaqueIds> opaqueIds) {
        if (initializer instanceof ConfigurableWebBindingInitializer binding) {
            ConversionService delegate = binding.getConversionService();
            binding.setConversionService(new OpaqueIdConversionService(
                    delegate == null ? DefaultConversionService.getSharedInstance() : delegate, opaqueIds));
        }
    }

    @Override
    public boolean canConvert(@Nullable TypeDescriptor sourceType, TypeDescriptor targetType) {
        return targetType.hasAnnotation(OpaqueId.class) || delegate.canConvert(sourceType, targetType);
    }

    @Override
    public @Nullable Object convert(
            @Nullable Object source, @Nullable TypeDescriptor sourceType, TypeDescriptor targetType) {
        if (source == null || source.equals("") || !targetType.hasAnnotation(OpaqueId.class)) {
            return delegate.convert(source, sourceType, targetType);
        }
        String[] tokens = Objects.requireNonNull(delegate.convert(source, String[].class));
        boolean isContainer = targetType.isCollection() || targetType.isArray();
        if (!isContainer && tokens.length != 1) {
            throw new IllegalArgumentException("Expected one id, but received " + tokens.length + ".");
        }
        Long[] ids = Stream.of(tokens).map(opaqueIds.get()::decode).toArray(Long[]::new);
        Object decoded = isContainer ? ids : ids[0];
        return delegate.convert(decoded, TypeDescriptor.forObject(decoded), targetType);
    }

    @Override
    public boolean canConvert(@Nullable Class<?> sourceType, Class<?> targetType) {
        return delegate.canConvert(sourceType, targetType);
    }

    @Override
    public <T> @Nullable T convert(@Nullable Object source, Class<T> targetType) {
        return delegate.convert(source, targetType);
    }
}
