package dev.idgen.spring;

import dev.idgen.ManagedGenerator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.crac.Context;
import org.crac.Core;
import org.crac.Resource;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Releases every lease before a CRaC checkpoint. Otherwise all restored processes would use the same worker and issue
 * duplicate ids. {@link GeneratorLifecycle#stop} is not sufficient: Spring does not call it for a checkpoint on refresh,
 * and a thread may request an id after it.
 *
 * <p>A post-processor is created early, so this resource registers before Spring's own. CRaC notifies resources in
 * reverse order, so this one runs last, when requests have completed.
 */
final class CheckpointHandler implements BeanPostProcessor, Resource {
    private final List<GeneratorLifecycle> lifecycles = new CopyOnWriteArrayList<>();
    private final List<ManagedGenerator> generators = new CopyOnWriteArrayList<>();

    CheckpointHandler() {
        Core.getGlobalContext().register(this);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        switch (bean) {
            case GeneratorLifecycle lifecycle -> lifecycles.add(lifecycle);
            case ManagedGenerator generator -> generators.add(generator); // Includes application-defined generators.
            default -> {}
        }
        return bean;
    }

    @Override
    public void beforeCheckpoint(Context<? extends Resource> context) {
        lifecycles.forEach(GeneratorLifecycle::blockAcquisition);
        generators.forEach(ManagedGenerator::suspend);
    }

    @Override
    public void afterRestore(Context<? extends Resource> context) {
        lifecycles.forEach(GeneratorLifecycle::unblockAcquisition);
    }
}
