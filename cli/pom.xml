<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.steppe</groupId>
    <artifactId>steppe</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cli</artifactId>
  <description>The steppe command: starts each role, and is the client.</description>

  <dependencies>
    <!-- First, since jars are opened in this order and every command needs it. -->
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>dev.steppe</groupId>
      <artifactId>scheduler-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.steppe</groupId>
      <artifactId>api-service</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.steppe</groupId>
      <artifactId>consul-sync</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.steppe</groupId>
      <artifactId>web-ui</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.steppe</groupId>
      <artifactId>node-agent</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.steppe</groupId>
      <artifactId>dev-services</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit-junit6</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-postgresql</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!-- A plain jar with lib/ beside it: a client command opens only the few jars it needs. -->
  <build>
    <finalName>steppe</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <overWriteReleases>true</overWriteReleases>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The launcher compares this jar's age with the sources of every module. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <mainClass>dev.steppe.cli.Steppe</mainClass>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
            <manifestEntries>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
