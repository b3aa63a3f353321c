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

  <artifactId>gcl-core</artifactId>
  <description>The library. The JDK is its only run-time dependency.</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <javadoc.module>gcl.core</javadoc.module>
    <jmh.version>1.37</jmh.version>
    <jmh.args>gcl.speed</jmh.args>
    <jcstress.version>0.16</jcstress.version>
    <jcstress.args>-m quick</jcstress.args>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- Keeps ArchUnit from warning that nothing logs for it. -->
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jcstress</groupId>
      <artifactId>jcstress-core</artifactId>
      <version>${jcstress.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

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
                      <Automatic-Module-Name>gcl.core.tests</Automatic-Module-Name>
                    </manifestEntries>
                  </archive>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- mvn -Pjmh -pl gcl-core clean test-compile exec:exec runs the benchmarks of gcl.speed. -->
      <id>jmh</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <annotationProcessorPaths>
                    <path>
                      <groupId>org.openjdk.jmh</groupId>
                      <artifactId>jmh-generator-annprocess</artifactId>
                      <version>${jmh.version}</version>
                    </path>
                  </annotationProcessorPaths>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <classpathScope>test</classpathScope>
              <commandlineArgs>--sun-misc-unsafe-memory-access=allow -cp %classpath org.openjdk.jmh.Main ${jmh.args}</commandlineArgs>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- mvn -Pjcstress -pl gcl-core clean test-compile exec:exec runs the classes named *Stress. -->
      <id>jcstress</id>
      <build>
        <!-- Keeps the generated code away from the ordinary tests. -->
        <directory>${project.basedir}/target/jcstress</directory>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <testIncludes>
                    <include>**/*Stress.java</include>
                  </testIncludes>
                  <annotationProcessorPaths>
                    <path>
                      <groupId>org.openjdk.jcstress</groupId>
                      <artifactId>jcstress-core</artifactId>
                      <version>${jcstress.version}</version>
                    </path>
                  </annotationProcessorPaths>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <workingDirectory>${project.build.directory}</workingDirectory>
              <classpathScope>test</classpathScope>
              <commandlineArgs>--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -cp %classpath org.openjdk.jcstress.Main ${jcstress.args}</commandlineArgs>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- mvn -Ppit -pl gcl-core test-compile pitest:mutationCoverage mutates the planning. -->
      <id>pit</id>
      <properties>
        <pit.classes>gcl.geometry.*,gcl.internal.topology.*,gcl.internal.plan.*</pit.classes>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <configuration>
              <targetClasses>${pit.classes}</targetClasses>
              <!-- These need no second rank, and take a few seconds together. -->
              <targetTests>gcl.geometry.*,gcl.internal.topology.*,gcl.internal.plan.*</targetTests>
              <excludedGroups>slow</excludedGroups>
              <jvmArgs>-Xmx256m,-XX:+UseSerialGC,-XX:TieredStopAtLevel=1</jvmArgs>
              <timeoutConstant>1500</timeoutConstant>
              <outputFormats>HTML,XML</outputFormats>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
