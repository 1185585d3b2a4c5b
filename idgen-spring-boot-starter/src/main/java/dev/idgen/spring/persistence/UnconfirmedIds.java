package dev.idgen.spring.persistence;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The generated ids of entities whose insert has not succeeded. Keys are weak, because no callback reports a failure. */
final class UnconfirmedIds {
    record IdChange(@Nullable Object unassignedId, Object generatedId) {}

    /** Compares by identity, because an entity's hash code can depend on its id. */
    private static final class EntityKey extends WeakReference<Object> {
        private final int identityHash;

        EntityKey(Object entity, @Nullable ReferenceQueue<Object> queue) {
            super(entity, queue);
            this.identityHash = System.identityHashCode(entity);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other || (other instanceof EntityKey key && !refersTo(null) && key.refersTo(get()));
        }

        @Override
        public int hashCode() {
            return identityHash;
        }
    }

    private final Map<Reference<?>, IdChange> changesByEntity = new ConcurrentHashMap<>();
    private final ReferenceQueue<Object> collectedKeys = new ReferenceQueue<>();

    void putChange(Object entity, IdChange change) {
        for (Reference<?> key = collectedKeys.poll(); key != null; key = collectedKeys.poll()) {
            changesByEntity.remove(key);
        }
        changesByEntity.put(new EntityKey(entity, collectedKeys), change);
    }

    @Nullable
    IdChange findChange(Object entity) {
        return changesByEntity.get(new EntityKey(entity, null));
    }

    @Nullable
    IdChange removeChange(Object entity) {
        return changesByEntity.remove(new EntityKey(entity, null));
    }
}
