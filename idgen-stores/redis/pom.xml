<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.idgen</groupId>
    <artifactId>idgen-stores</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>idgen-store-redis</artifactId>
  <description>Worker leases in Redis</description>

  <properties>
    <module.name>dev.idgen.redis</module.name>
    <lettuce.version>7.9.0.RELEASE</lettuce.version>
    <spring-data-redis.version>4.2.0</spring-data-redis.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <version>${lettuce.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.data</groupId>
      <artifactId>spring-data-redis</artifactId>
      <version>${spring-data-redis.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-data-redis</artifactId>
      <version>${boot.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
