<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
  <persistence-unit name="plain">
    <class>dev.idgen.hibernate.PersistenceUnitTest$Note</class>
    <exclude-unlisted-classes>true</exclude-unlisted-classes>
    <properties>
      <property name="jakarta.persistence.jdbc.url" value="jdbc:h2:mem:plain;DB_CLOSE_DELAY=-1"/>
      <property name="hibernate.hbm2ddl.auto" value="update"/>
      <property name="idgen.datacenter.id" value="3"/>
    </properties>
  </persistence-unit>
</persistence>
