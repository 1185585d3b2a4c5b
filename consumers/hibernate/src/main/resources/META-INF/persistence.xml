<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.2">
  <persistence-unit name="notes">
    <class>example.Note</class>
    <properties>
      <property name="jakarta.persistence.jdbc.url" value="jdbc:h2:mem:notes"/>
      <property name="jakarta.persistence.schema-generation.database.action" value="create"/>
    </properties>
  </persistence-unit>
</persistence>
