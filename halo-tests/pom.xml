<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>gcl4j</groupId>
    <artifactId>gcl4j</artifactId>
    <version>2.0.0</version>
  </parent>

  <artifactId>halo-tests</artifactId>
  <description>The programs that check and time the library, and the end-to-end tests.</description>

  <dependencies>
    <dependency>
      <groupId>gcl4j</groupId>
      <artifactId>gcl-launch</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>gcl4j</groupId>
      <artifactId>gcl-stencil</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>gcl4j</groupId>
      <!-- Has it built before the tests that start bin/gcl. -->
      <artifactId>gcl-netcdf4</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>gcl4j</groupId>
      <!-- For JOCL and JCuda, through which md launches its kernels. It runs on a CPU without them. -->
      <artifactId>gcl-gpu</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- Off when bin/gcl builds, since no tests are compiled then and the jar does not exist. -->
      <id>shared-tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>gcl4j</groupId>
          <artifactId>gcl-core</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>gcl4j</groupId>
          <artifactId>gcl-stencil</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <!-- Has gcl-ompi built before the tests that start it. -->
      <id>ompi</id>
      <activation>
        <file>
          <exists>${maven.multiModuleProjectDirectory}/gcl-ompi/lib/mpi.jar</exists>
        </file>
      </activation>
      <dependencies>
        <dependency>
          <groupId>gcl4j</groupId>
          <artifactId>gcl-ompi</artifactId>
          <version>${project.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
