package dev.idgen.lease;

import dev.idgen.ManagedGenerator;
import dev.idgen.config.IdGenSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.UUID;

/** The settings and clients of an application that has selected a store. */
public final class TestContext implements LeaseStoreProvider.Context {
    private final String store;
    private final Map<String, String> settings = new HashMap<>();
    private final List<Object> clients = new ArrayList<>();

    public TestContext(String store) {
        this.store = store;
        settings.put("idgen.lease.store", store);
        settings.put("idgen.lease.namespace", "test-" + UUID.randomUUID());
    }

    /** Sets {@code idgen.lease.<store>.<key>}. */
    public TestContext withStoreSetting(String key, Object value) {
        return withSetting("idgen.lease." + store + "." + key, value);
    }

    public TestContext withSetting(String name, Object value) {
        settings.put(name, value.toString());
        return this;
    }

    public TestContext withClient(Object client) {
        clients.add(client);
        return this;
    }

    @Override
    public String setting(String name) {
        return settings.get(name);
    }

    @Override
    public <T> T client(Class<T> type) {
        return clients.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findAny()
                .orElse(null);
    }

    public LeaseStore newStore() {
        return ServiceLoader.load(LeaseStoreProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.name().equals(store))
                .findAny()
                .orElseThrow()
                .create(this);
    }

    /** Creates a generator as a framework would, generates one id and closes the generator. */
    public long generateOneId() {
        try (ManagedGenerator ids = IdGenSettings.read(this).newGenerator()) {
            return ids.nextId();
        }
    }
}
