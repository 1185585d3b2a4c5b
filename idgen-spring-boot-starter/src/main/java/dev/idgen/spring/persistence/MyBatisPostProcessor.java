package dev.idgen.spring.persistence;

import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Adds the interceptor to every {@link SqlSessionFactory} bean. An interceptor bean would miss hand-built factories. */
final class MyBatisPostProcessor implements BeanPostProcessor, SmartInitializingSingleton {
    private final IdSource idSource;

    MyBatisPostProcessor(IdSource idSource) {
        this.idSource = idSource;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof SqlSessionFactory factory) {
            Configuration configuration = factory.getConfiguration();
            // Factories can share a configuration, and a second interceptor would reject the ids of the first.
            if (configuration.getInterceptors().stream().noneMatch(MyBatisIdInterceptor.class::isInstance)) {
                configuration.addInterceptor(new MyBatisIdInterceptor(configuration, idSource));
            }
        }
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        idSource.registerDependentBeans(SqlSessionFactory.class);
    }
}
