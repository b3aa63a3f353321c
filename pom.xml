<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>gcl4j</groupId>
  <artifactId>gcl4j</artifactId>
  <version>2.0.0</version>
  <packaging>pom</packaging>
  <name>GCL4J</name>
  <description>Halo exchange and domain decomposition for Java</description>

  <modules>
    <module>gcl-core</module>
    <module>gcl-stencil</module>
    <module>gcl-gpu</module>
    <module>gcl-netcdf4</module>
    <module>gcl-launch</module>
    <module>halo-tests</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>25</maven.compiler.release>
    <!-- Tests tagged "slow" run in the profile "full" alone. -->
    <tests.excluded>slow</tests.excluded>
    <tests.full>false</tests.full>
    <!-- Arguments of javac that the profile "lint" replaces. -->
    <lint.source>-Xlint:all</lint.source>
    <lint.tests>-Xlint:none</lint.tests>
    <!-- Comments are prose, with no tag for each parameter. .ci/lint finds those that are missing. -->
    <doclint>all,-missing</doclint>
    <!-- A module that exports an API turns this off. -->
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <javadoc.program>javadoc</javadoc.program>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <!-- Later versions pass modules to the jar tool of Maven's own JDK, which may be too old. -->
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.1.1</version>
          <executions>
            <execution>
              <!-- Before the tests, since some of them start bin/gcl, which runs the jars. -->
              <id>default-jar</id>
              <phase>process-classes</phase>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.9.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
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
        <configuration>
          <!-- For a javac of its own, which is done before the optimising compiler pays. -->
          <compilerArgs>
            <arg>-J-XX:TieredStopAtLevel=1</arg>
            <arg>-J-XX:+UseSerialGC</arg>
          </compilerArgs>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-Xlint:all</arg>
                <arg>${lint.source}</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
              <compilerArgs combine.children="append">
                <arg>${lint.tests}</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <argLine>--enable-native-access=ALL-UNNAMED</argLine>
          <excludedGroups>${tests.excluded}</excludedGroups>
          <environmentVariables>
            <!-- In an ASCII locale Java garbles the file names and arguments that tests hand on. -->
            <LC_ALL>C.UTF-8</LC_ALL>
          </environmentVariables>
          <systemPropertyVariables>
            <tests.full>${tests.full}</tests.full>
            <tests.root>${maven.multiModuleProjectDirectory}</tests.root>
            <junit.jupiter.execution.timeout.default>10m</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <!-- Sources and Javadoc are packed in the phase "install", so that no other build waits for them. -->
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.4.0</version>
        <executions>
          <execution>
            <phase>install</phase>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- maven-javadoc-plugin reads the module's descriptor with Maven's own JDK, which may be too old. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <id>javadoc</id>
            <phase>install</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${maven.javadoc.skip}</skip>
              <executable>${javadoc.program}</executable>
              <classpathScope>compile</classpathScope>
              <arguments>
                <argument>-J-XX:TieredStopAtLevel=1</argument>
                <argument>-quiet</argument>
                <argument>-notimestamp</argument>
                <argument>--no-fonts</argument>
                <argument>-Xdoclint:${doclint}</argument>
                <argument>-Xmaxwarns</argument>
                <argument>100000</argument>
                <argument>-d</argument>
                <argument>${project.build.directory}/apidocs</argument>
                <argument>--module-path</argument>
                <modulepath/>
                <argument>--module-source-path=${javadoc.module}=src/main/java</argument>
                <argument>--module=${javadoc.module}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>javadoc</id>
            <phase>install</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classesDirectory>${project.build.directory}/apidocs</classesDirectory>
              <classifier>javadoc</classifier>
              <skipIfEmpty>true</skipIfEmpty>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.1.4</version>
        <executions>
          <execution>
            <!-- It would run before the three above. -->
            <id>default-install</id>
            <phase>none</phase>
          </execution>
          <execution>
            <id>install-all</id>
            <phase>install</phase>
            <goals>
              <goal>install</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- The formatter parses with Maven's own JDK, so it needs JAVA_HOME to be a JDK 25. -->
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <inherited>false</inherited>
        <configuration>
          <java>
            <includes>
              <include>*/src/**/*.java</include>
              <include>examples/**/*.java</include>
            </includes>
            <googleJavaFormat>
              <version>1.35.0</version>
            </googleJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- No toolchain is chosen then, and the javadoc on the PATH may be an older one. -->
      <id>maven-on-jdk-25</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <properties>
        <javadoc.program>${java.home}/bin/javadoc</javadoc.program>
      </properties>
    </profile>
    <profile>
      <!-- gcl-ompi/build-mpi-jar makes the jar. -->
      <id>ompi</id>
      <activation>
        <file>
          <exists>${maven.multiModuleProjectDirectory}/gcl-ompi/lib/mpi.jar</exists>
        </file>
      </activation>
      <modules>
        <module>gcl-ompi</module>
      </modules>
    </profile>
    <profile>
      <!-- .ci/compare-api takes its class path from here. -->
      <id>japicmp</id>
      <dependencies>
        <dependency>
          <groupId>com.github.siom79.japicmp</groupId>
          <artifactId>japicmp</artifactId>
          <version>0.27.0</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <!-- Every combination, and the slow tests. -->
      <id>full</id>
      <properties>
        <tests.excluded>none</tests.excluded>
        <tests.full>true</tests.full>
      </properties>
    </profile>
    <profile>
      <!-- Error Prone on all code, NullAway on the source, and every warning an error. -->
      <id>lint</id>
      <properties>
        <lint.tests>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/generated-.* -Xep:NullAway:OFF -XepOpt:NullAway:OnlyNullMarked=true</lint.tests>
        <lint.source>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:JSpecifyMode=true</lint.source>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <fork>true</fork>
              <compilerArgs combine.children="append">
                <arg>-Werror</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-J--sun-misc-unsafe-memory-access=allow</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.main=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.model=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.processing=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED</arg>
                <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED</arg>
                <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.comp=ALL-UNNAMED</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.50.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
