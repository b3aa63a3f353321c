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

  <artifactId>gcl-stencil</artifactId>
  <description>Compiles a solver's loop body, and exchanges the ghosts that it reads.</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <javadoc.module>gcl.stencil</javadoc.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>gcl4j</groupId>
      <artifactId>gcl-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED --add-modules jdk.incubator.vector</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- The tests of halo-tests run some of these cases again, on MPI and on devices. -->
      <id>shared-tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <executions>
              <execution>
                <id>tests</id>
                <goals>
                  <goal>test-jar</goal>
                </goals>
                <configuration>
                  <archive>
                    <manifestEntries>
                      <!-- The name that follows from the file's would be the library's own. -->
                      <Automatic-Module-Name>gcl.stencil.tests</Automatic-Module-Name>
                    </manifestEntries>
                  </archive>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
