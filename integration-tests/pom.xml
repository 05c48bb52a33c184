<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.logsieve</groupId>
    <artifactId>logsieve-parent</artifactId>
    <version>0.4.0</version>
  </parent>

  <artifactId>logsieve-integration-tests</artifactId>
  <packaging>pom</packaging>
  <description>The release archive on real daemons. Each module but the suite is one class path.</description>

  <modules>
    <module>hadoop</module>
    <module>spark3</module>
    <module>spark4</module>
    <module>suite</module>
  </modules>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <executions>
            <execution>
              <phase>package</phase>
              <goals>
                <goal>copy-dependencies</goal>
              </goals>
              <configuration>
                <includeScope>runtime</includeScope>
                <outputDirectory>${project.build.directory}/jars</outputDirectory>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>oozie</id>
      <modules>
        <module>oozie</module>
      </modules>
    </profile>
    <profile>
      <id>tables</id>
      <modules>
        <module>aws</module>
        <module>catalogs</module>
        <module>s3proxy</module>
      </modules>
    </profile>
  </profiles>
</project>
