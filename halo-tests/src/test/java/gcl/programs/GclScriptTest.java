package gcl.programs;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code bin/gcl} as a process. */
class GclScriptTest {
  @TempDir Path folder;

  @Test
  void runsTheExample() {
    Outcome outcome = Gcl.with("run", "-n", "4", "examples/Heat3D.java").run();
    assertThat(outcome.err()).isEmpty();
    assertThat(outcome.status()).isZero();
    assertThat(outcome.out()).isNotBlank();
  }

  @Test
  void aStencilRunsAsVectorCodeWithNoWarning() throws IOException {
    expectVectorCode("threads");
  }

  @Test
  @Tag("slow")
  void soItDoesOnMpi() throws IOException {
    Gcl.assumeInstalled("mpirun");
    expectVectorCode("mpi");
  }

  private void expectVectorCode(String transport) throws IOException {
    Files.writeString(
        folder.resolve("Shift.java"),
        """
        import module gcl.stencil;
        void main() {
          World.run(comm -> {
            try (Grid grid = Grid.of(70, 5).periodic(Axis.X).halo(1).open(comm)) {
              DoubleField u = grid.doubles("u"), next = grid.doubles("next");
              u.owned().forEach((i, j, _) -> u.set(i, j, i));
              Stencil shift = Stencil.of((i, j, _) -> next.set(i, j, u.get(i + 1, j)));
              shift.warmUp();
              shift.run();
              double total = Global.sum(next);
              if (comm.rank() == 1) IO.println(total + " " + shift.describe());
            }
          });
        }
        """);
    Outcome outcome =
        Gcl.with("run", "-n2", "--transport=" + transport, "Shift.java").in(folder).run();
    assertThat(outcome).extracting(Outcome::status, Outcome::err).containsExactly(0, "");
    assertThat(outcome.out())
        .startsWith("12075.0 ")
        .contains("-bit vectors")
        .doesNotContain("scalar");
  }

  @Test
  void aDryRunPrintsACommandThatAShellRunsAsTyped() throws IOException {
    Gcl.assumeInstalled("mpirun");
    Files.writeString(
        folder.resolve("Echo.java"),
        """
        import module gcl.core;
        void main(String[] args) {
          World.run(comm -> {
            if (comm.rank() == 1) IO.println(comm.size() + comm.transport() + List.of(args));
          });
        }
        """);
    String awkward = "it's \"$(date)\" *";
    Outcome dry =
        Gcl.with("run", "--dry-run", "-n", "2", "Echo.java", awkward, "--dry-run")
            .env("GCL_TRANSPORT", "mpi")
            .in(folder)
            .run();
    assertThat(dry.out()).hasLineCount(1).contains("mpirun -n 2 ", "-Dgcl.transport=mpi");
    assertThat(Gcl.process("sh", "-c", dry.out()).in(folder).run())
        .isEqualTo(new Outcome(0, "2mpi[" + awkward + ", --dry-run]\n", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcl-gpu/make-ptx",
        "gcl-ompi/build-mpi-jar",
        "halo-tests/one-node-slurm",
        "halo-tests/two-hosts"
      })
  void eachOtherScriptHasAHelpOfItsOwn(Path script) {
    Outcome help = Gcl.process(Gcl.ROOT.resolve(script).toString(), "--help").run();
    assertThat(help).extracting(Outcome::status, Outcome::err).containsExactly(0, "");
    assertThat(help.out()).contains(" " + script.getFileName() + " ").doesNotContain("#");
  }

  @Test
  void aLauncherThatStartsNoJobIsRefused() throws IOException {
    Path launcher = script(folder.resolve("launcher"), "shift 2; exec \"$@\"");
    Outcome outcome =
        Gcl.with("commtest", "--transport=mpi").env("GCL_LAUNCHER", launcher.toString()).run();
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).hasLineCount(1).contains("did not start an MPI job");
  }

  /** A flock that fails stands for a system that has none, or a file system that refuses it. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ranksThatStartTogetherBuildOnceAndAgainAfterAnEdit(boolean flockWorks) throws IOException {
    Path project = emptyProject();
    Path tools = standIns();
    if (!flockWorks) {
      script(tools.resolve("flock"), "exit 1");
      script(tools.resolve("sleep"), "exec /bin/sleep 0.1");
    }
    Gcl threeRanks = shell("for rank in 0 1 2; do bash bin/gcl & done; wait", project, tools);

    assertThat(threeRanks.run().out()).isEqualTo("started\n".repeat(3));
    assertThat(threeRanks.run().err()).isEmpty();
    assertThat(project.resolve("builds")).hasSize(1);

    Files.setLastModifiedTime(
        project.resolve("gcl-core/target/gcl-core-7.jar"), FileTime.fromMillis(0));
    assertThat(threeRanks.run().err()).containsOnlyOnce("gcl: building");
    assertThat(project.resolve("builds")).hasSize(2);
  }

  @Test
  void inALargeJobOnlyRankZeroLooksAtTheSources() throws IOException {
    Path project = emptyProject();
    Path tools = standIns();
    shell("bash bin/gcl", project, tools).run();
    Files.setLastModifiedTime(
        project.resolve("gcl-core/target/gcl-core-7.jar"), FileTime.fromMillis(0));

    assertThat(shell("PMI_RANK=7 PMI_SIZE=64 bash bin/gcl", project, tools).run())
        .isEqualTo(new Outcome(0, "started\n", ""));
    assertThat(shell("PMI_RANK=0 PMI_SIZE=64 bash -x bin/gcl", project, tools).run().err())
        .contains("-Dgcl.stale=true")
        .doesNotContain("gcl: building");
    assertThat(shell("PMI_RANK=1 PMI_SIZE=2 bash bin/gcl", project, tools).run().err())
        .contains("gcl: building");
  }

  @Test
  void thatRankEndsTheJobIfTheJarsAreOld() {
    Gcl.assumeInstalled("mpiexec.mpich");
    String eachRank =
        "[ $PMI_RANK = 1 ] || export GCL_JAVA_FLAGS=-Dgcl.stale=true; exec \"$0\" check";
    Outcome outcome =
        Gcl.process("mpiexec.mpich", "-n", "2", "sh", "-c", eachRank, Gcl.SCRIPT).run();
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(2);
    assertThat(outcome.err()).contains("run bin/gcl --version once");
  }

  @Test
  @Tag("slow")
  void aSourceIsCompiledOnceForAJobAndAgainAfterAnEdit() throws IOException {
    Gcl.assumeInstalled("mpiexec.mpich");
    for (String name : List.of("Air", "Sea")) {
      Files.writeString(
          folder.resolve(name + ".java"),
          "void main() { gcl.World.run(c -> IO.println(\"%s\" + Part.NUMBER)); }".formatted(name));
    }
    String eachRank =
        "GCL_JAVA_FLAGS=-Xlog:class+load:file=$PMI_RANK.log exec \"$0\" run $([ $PMI_RANK = 2 ] && echo Sea || echo Air).java";
    for (int number : List.of(1, 2)) {
      Files.writeString(
          folder.resolve("Part.java"),
          "class Part { static final int NUMBER = %d; }".formatted(number));
      Outcome outcome =
          Gcl.process("mpiexec.mpich", "-n", "3", "sh", "-c", eachRank, Gcl.SCRIPT)
              .in(folder)
              .run();
      assertThat(outcome.out().lines())
          .as("%s", outcome)
          .containsExactlyInAnyOrder("Air" + number, "Air" + number, "Sea" + number);
      assertThat(
              Files.readString(folder.resolve("0.log")) + Files.readString(folder.resolve("1.log")))
          .containsOnlyOnce("com.sun.tools.javac.main.JavaCompiler ");
    }
  }

  /** Java's ahead-of-time cache is recorded with compressed pointers, and fits no other heap. */
  @Test
  void ranksOfALargeHostKeepCompressedPointers() {
    Outcome outcome =
        Gcl.with("--version")
            .env("PALS_LOCAL_SIZE", "2")
            .env("GCL_JAVA_FLAGS", "-XX:MaxRAM=1024g -XX:+PrintFlagsFinal")
            .run();
    assertThat(outcome.out())
        .containsPattern("UseCompressedOops += true")
        .containsPattern("MaxRAMPercentage += 25.0+ .*command line");
  }

  @Test
  void aFailedBuildIsShownAndLeavesNoLock() throws IOException {
    Path project = emptyProject();
    Path tools = standIns();
    script(tools.resolve("flock"), "exit 1");
    script(tools.resolve("mvn"), "echo a typo; exit 1");
    Outcome outcome = shell("bash bin/gcl", project, tools).run();
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).contains("a typo", "the build failed");
    assertThat(project.resolve("target/build.lock.d")).doesNotExist();
  }

  /** This machine has a JDK 25, so the copy asks for one that nobody has. */
  @Test
  void withNoJdkItSaysHowToGetOne() throws IOException {
    Path project = emptyProject();
    Path copy = project.resolve("bin/gcl");
    Files.writeString(copy, Files.readString(copy).replace(">= 25", ">= 999"));
    Outcome outcome = shell("bash bin/gcl", project, standIns()).run();
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.err()).hasLineCount(1).contains("no JDK 25", "openjdk-25-jdk", "JAVA_HOME");
  }

  private Path emptyProject() throws IOException {
    Path project = Files.createDirectories(folder.resolve("a project/bin")).getParent();
    Files.copy(Path.of(Gcl.SCRIPT), project.resolve("bin/gcl"));
    Files.writeString(project.resolve("pom.xml"), "<version>7</version>\n");
    for (String module :
        List.of("gcl-core", "gcl-stencil", "gcl-netcdf4", "gcl-launch", "halo-tests")) {
      Files.createDirectories(project.resolve(module + "/src/main"));
      Files.createFile(project.resolve(module + "/pom.xml"));
    }
    return project;
  }

  /** Stand-ins for Maven and Java let a copy of the script run in an empty project. */
  private Path standIns() throws IOException {
    Path tools = Files.createDirectories(folder.resolve("jdk/bin"));
    Files.writeString(tools.resolveSibling("release"), "JAVA_VERSION=\"25.0.1\"\n");
    script(tools.resolve("javac"), "");
    script(tools.resolve("java"), "echo started");
    script(
        tools.resolve("mvn"),
        "echo >>builds; for m in gcl-* halo-*; do mkdir -p $m/target; touch $m/target/$m-7.jar; done;"
            + " sleep 0.2");
    return tools;
  }

  private static Gcl shell(String line, Path project, Path tools) {
    return Gcl.process("sh", "-c", line)
        .in(project)
        .env("GCL_NO_BUILD", "")
        .env("JAVA_HOME", tools.getParent().toString())
        .env("PATH", tools + ":" + System.getenv("PATH"));
  }

  private static Path script(Path file, String body) throws IOException {
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
