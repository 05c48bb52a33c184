<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.logsieve</groupId>
    <artifactId>logsieve-integration-tests</artifactId>
    <version>0.4.0</version>
  </parent>

  <artifactId>logsieve-oozie</artifactId>
  <description>An Oozie server in one JVM</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.oozie</groupId>
      <artifactId>oozie-core</artifactId>
      <version>5.2.1</version>
      <exclusions>
        <exclusion><groupId>org.apache.hadoop</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.hive</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.hive.hcatalog</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.activemq</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.zookeeper</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.spark</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>net.hydromatic</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>guru.nidi</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.eclipse.jgit</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>jdk.tools</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>javax.jms</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.sun.jmx</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.sun.jdmk</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>*</groupId><artifactId>servlet-api</artifactId></exclusion>
        <exclusion><groupId>org.apache.oozie</groupId><artifactId>oozie-sharelib-hcatalog</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.oozie</groupId>
      <artifactId>oozie-sharelib-spark</artifactId>
      <version>5.2.1</version>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <version>3.3.4</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <version>3.3.4</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
