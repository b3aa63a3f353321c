package gcl.programs;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

  @Test
  void aLauncherThatStartsNoJobIsRefused() throws IOException {
    Path launcher = script(folder.resolve("launcher"), "shift 2; exec \"$@\"");
    Outcome outcome =
        Gcl.with("commtest", "--transport=mpi").env("GCL_LAUNCHER", launcher.toString()).run();
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).hasLineCount(1).contains("did not start an MPI job");
  }

  /** Stand-ins for Maven and Java let a copy of the script run in an empty project. */
  @Test
  void ranksThatStartTogetherBuildOnceAndAgainAfterAnEdit() throws IOException {
    Gcl.assumeInstalled("flock");
    Path project = Files.createDirectories(folder.resolve("a project/bin")).getParent();
    Files.copy(Path.of(Gcl.SCRIPT), project.resolve("bin/gcl"));
    Files.writeString(project.resolve("pom.xml"), "<version>7</version>\n");
    for (String module : List.of("gcl-core", "gcl-launch", "halo-tests")) {
      Files.createDirectories(project.resolve(module + "/src/main"));
      Files.createFile(project.resolve(module + "/pom.xml"));
    }
    Path tools = Files.createDirectories(folder.resolve("jdk/bin"));
    Files.writeString(tools.resolveSibling("release"), "JAVA_VERSION=\"25.0.1\"\n");
    script(tools.resolve("javac"), "");
    script(tools.resolve("java"), "echo started");
    script(
        tools.resolve("mvn"),
        "echo >>builds; for m in gcl-* halo-*; do mkdir -p $m/target; touch $m/target/$m-7.jar; done;"
            + " sleep 0.2");
    Gcl threeRanks =
        Gcl.process("sh", "-c", "for rank in 0 1 2; do bash bin/gcl & done; wait")
            .in(project)
            .env("GCL_NO_BUILD", "")
            .env("JAVA_HOME", tools.getParent().toString())
            .env("PATH", tools + ":" + System.getenv("PATH"));

    assertThat(threeRanks.run().out()).isEqualTo("started\n".repeat(3));
    assertThat(threeRanks.run().err()).isEmpty();
    assertThat(project.resolve("builds")).hasSize(1);

    Files.setLastModifiedTime(
        project.resolve("gcl-core/target/gcl-core-7.jar"), FileTime.fromMillis(0));
    assertThat(threeRanks.run().err()).containsOnlyOnce("building");
    assertThat(project.resolve("builds")).hasSize(2);
  }

  private static Path script(Path file, String body) throws IOException {
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
