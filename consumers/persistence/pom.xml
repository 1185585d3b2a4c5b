<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>example</groupId>
  <artifactId>persistence-consumers</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>Applications with the starter and without Hibernate. scripts/test-consumers provides their database.</description>

  <modules>
    <module>data-jdbc</module>
    <module>data-r2dbc</module>
    <module>mybatis</module>
    <module>mybatis-plus</module>
    <module>unsupported</module>
  </modules>

  <properties>
    <java.version>25</java.version>
    <kotlin.version>2.4.21</kotlin.version>
    <kotlin.compiler.daemon>false</kotlin.compiler.daemon>
    <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.idgen</groupId>
      <artifactId>idgen-spring-boot-starter</artifactId>
      <version>0.1.0-SNAPSHOT</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>org.jetbrains.kotlin</groupId>
          <artifactId>kotlin-maven-plugin</artifactId>
          <configuration>
            <sourceDirs>
              <sourceDir>src/main/kotlin</sourceDir>
            </sourceDirs>
          </configuration>
          <executions>
            <execution>
              <id>test-compile</id>
              <phase>none</phase>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
