package dev.idgen.config;

import static dev.idgen.internal.util.Settings.LAYOUT_DATACENTER_BITS;
import static dev.idgen.internal.util.Settings.LAYOUT_EPOCH;
import static dev.idgen.internal.util.Settings.LAYOUT_MACHINE_BITS;
import static dev.idgen.internal.util.Settings.LAYOUT_ORDER;
import static dev.idgen.internal.util.Settings.LAYOUT_PRESET;
import static dev.idgen.internal.util.Settings.LAYOUT_SEQUENCE_BITS;
import static dev.idgen.internal.util.Settings.LAYOUT_TENANT_BITS;
import static dev.idgen.internal.util.Settings.LAYOUT_TICK;
import static dev.idgen.internal.util.Settings.LAYOUT_TIME_BITS;

import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.SettingReader;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the layout that the {@code idgen.layout.*} settings describe: a preset and overrides of its fields. */
public final class LayoutSettings {
    private static final int JAVASCRIPT_SAFE_BITS = 53;

    private LayoutSettings() {}

    /**
     * Reads a layout from properties with keys such as {@code idgen.layout.epoch}, in any spelling.
     *
     * @throws InvalidConfigurationException if a key is misspelt or a value is invalid
     */
    public static IdLayout read(Map<String, String> properties) {
        SettingNames.rejectUnknown(properties.keySet());
        return read(new SettingReader(name -> SettingReader.findRawValue(name, Map.of(), properties)));
    }

    /** Reads the layout through {@code lookup}, which returns a setting's text or null. */
    public static IdLayout read(Function<String, @Nullable String> lookup) {
        return read(new SettingReader(lookup));
    }

    static IdLayout read(SettingReader settings) {
        String preset = settings.get(LAYOUT_PRESET);
        IdLayout.Builder builder = getPreset(preset).toBuilder();
        settings.find(LAYOUT_EPOCH).ifPresent(builder::epoch);
        settings.find(LAYOUT_TICK).ifPresent(builder::tick);
        settings.find(LAYOUT_TIME_BITS).ifPresent(builder::timeBits);
        settings.find(LAYOUT_TENANT_BITS).ifPresent(builder::tenantBits);
        settings.find(LAYOUT_DATACENTER_BITS).ifPresent(builder::datacenterBits);
        settings.find(LAYOUT_MACHINE_BITS).ifPresent(builder::machineBits);
        settings.find(LAYOUT_SEQUENCE_BITS).ifPresent(builder::sequenceBits);
        List<String> order = settings.find(LAYOUT_ORDER).orElse(List.of());
        if (!order.isEmpty()) {
            builder.order(order.stream().map(LayoutSettings::parseField).toArray(IdLayout.Field[]::new));
        }
        IdLayout layout = builder.build();
        if (preset.equals("javascript") && layout.lastIdAt(layout.end()) >= 1L << JAVASCRIPT_SAFE_BITS) {
            throw new InvalidConfigurationException(
                    "The layout [" + layout + "] has more than the " + JAVASCRIPT_SAFE_BITS + " bits that "
                            + LAYOUT_PRESET + "=javascript allows.",
                    "Reduce the width of another field, or choose another preset.");
        }
        return layout;
    }

    private static IdLayout getPreset(String name) {
        return switch (name) {
            case "default" -> IdLayout.DEFAULT;
            case "twitter", "hutool", "mybatis-plus" -> IdLayout.TWITTER;
            case "cosid" -> IdLayout.COSID;
            case "tsid" -> IdLayout.TSID;
            case "sonyflake" -> IdLayout.SONYFLAKE;
            case "javascript" -> IdLayout.JAVASCRIPT;
            default -> throw new IllegalStateException("The declared preset " + name + " has no layout");
        };
    }

    private static IdLayout.Field parseField(String name) {
        return Stream.of(IdLayout.Field.values())
                .filter(field -> field.name().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() -> new InvalidConfigurationException(
                        LAYOUT_ORDER + " contains '" + name + "'.",
                        "List only tenant, worker and sequence: the time is always first."));
    }
}
