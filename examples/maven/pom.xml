<?xml version="1.0" encoding="UTF-8"?>
<!-- A solver in a project of its own: copy this folder and rename it. See docs/install.md. -->
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.example</groupId>
  <artifactId>solver</artifactId>
  <version>1</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>25</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <!-- It brings gcl-core. -->
      <groupId>gcl4j</groupId>
      <artifactId>gcl-stencil</artifactId>
      <version>2.0.0</version>
    </dependency>
    <!-- To run on a GPU, and to read NetCDF-4:
    <dependency>
      <groupId>gcl4j</groupId>
      <artifactId>gcl-gpu</artifactId>
      <version>2.0.0</version>
    </dependency>
    <dependency>
      <groupId>gcl4j</groupId>
      <artifactId>gcl-netcdf4</artifactId>
      <version>2.0.0</version>
    </dependency>
    -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>solver</finalName>
    <plugins>
      <plugin>
        <!-- Finds a JDK 25 wherever it is installed, so that Maven itself may run on an older one. -->
        <artifactId>maven-toolchains-plugin</artifactId>
        <version>3.2.0</version>
        <configuration>
          <version>[25,)</version>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>select-jdk-toolchain</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <!-- The version that Maven 3.8 picks finds no JUnit 5 test, and reports success. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <argLine>--enable-native-access=ALL-UNNAMED --add-exports java.base/jdk.internal.module=ALL-UNNAMED</argLine>
        </configuration>
      </plugin>
      <plugin>
        <!-- With this manifest, java -jar needs no flag. Later versions need Maven to run on a JDK 25. -->
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.1.1</version>
        <configuration>
          <archive>
            <manifest>
              <mainClass>org.example.solver.Solver</mainClass>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib</classpathPrefix>
            </manifest>
            <manifestEntries>
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
              <!-- Lets stencils load the Vector API. -->
              <Add-Exports>java.base/jdk.internal.module</Add-Exports>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <!-- Puts the library in target/lib. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.9.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <includeScope>runtime</includeScope>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
