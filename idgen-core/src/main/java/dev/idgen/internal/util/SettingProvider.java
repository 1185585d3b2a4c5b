package dev.idgen.internal.util;

import java.util.List;

/** Implemented by the {@code LeaseStoreProvider} of each of idgen's store modules, to declare that store's settings. */
public interface SettingProvider {
    List<Setting<?>> getSettings();
}
