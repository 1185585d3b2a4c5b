package dev.idgen.spring.forms;

import com.google.gson.ExclusionStrategy;
import com.google.gson.FieldAttributes;
import com.google.gson.Gson;
import dev.idgen.InvalidConfigurationException;
import java.lang.reflect.Member;
import java.util.List;

/** Makes a Gson bean fail on a type with an {@link OpaqueId} member instead of writing or accepting the plain id. */
final class GsonGuard implements ExclusionStrategy {
    /** Returns a guarded copy. Takes an {@code Object}, so that the calling class loads without Gson. */
    static Object installIn(Object gson) {
        return ((Gson) gson)
                .newBuilder()
                .setExclusionStrategies(new GsonGuard())
                .create();
    }

    @Override
    public boolean shouldSkipField(FieldAttributes field) {
        return false;
    }

    /** Checks the whole class, because the annotation may be on a getter while Gson uses the field. */
    @Override
    public boolean shouldSkipClass(Class<?> type) {
        List<Member> opaqueMembers = OpaqueMembers.findMembers(type);
        if (!opaqueMembers.isEmpty()) {
            throw new InvalidConfigurationException(
                    "Gson would expose the plain id in " + type.getName() + "."
                            + opaqueMembers.getFirst().getName() + ", which is an @OpaqueId.",
                    "Use Jackson 3, or a String property that you encode with the OpaqueIds bean.");
        }
        return false;
    }
}
