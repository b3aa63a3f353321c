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

  <artifactId>gcl-ompi</artifactId>
  <description>The MPI transport on Open MPI's Java bindings.</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <javadoc.module>gcl.ompi</javadoc.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>gcl4j</groupId>
      <artifactId>gcl-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- In no repository, since it must match the installed Open MPI. -->
      <groupId>org.open-mpi</groupId>
      <artifactId>mpi</artifactId>
      <version>installed</version>
      <scope>system</scope>
      <systemPath>${maven.multiModuleProjectDirectory}/gcl-ompi/lib/mpi.jar</systemPath>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- bin/gcl puts target/lib on the module path. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-classes</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <includeArtifactIds>mpi</includeArtifactIds>
              <stripVersion>true</stripVersion>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
