package gcl.programs.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Eventually;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that really start through a profile. */
class ProfileRunTest {
  static final String SMALL =
      "--nprocx=2 --lperi_x --ie=20 --je=14 --ke=3 --ntracer-perH=2 --nstop=2";
  static final String SHAPING = "export COLOUR='deep red'\nJAVA_FLAGS = -Dshape=round\n";

  @TempDir Path folder;

  private String profile(String text) throws IOException {
    return "--options=" + Files.writeString(folder.resolve("my profile"), text);
  }

  private Path script(String body) throws IOException {
    Path file = Files.writeString(folder.resolve("script"), "#!/bin/sh\n" + body + "\n");
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private static Outcome echoed(String start) {
    return new Outcome(0, start + " deep red round" + Echo.AWKWARD + "\n", "");
  }

  @ParameterizedTest
  @CsvSource({"openmpi, mpirun.openmpi", "mpich, mpiexec.mpich"})
  @Tag("slow")
  void commTestValidates(String name, String launcher) {
    Gcl.assumeInstalled(launcher);
    Outcome outcome = Gcl.with(("commtest " + SMALL).split(" ", -1)).env("GCL_OPTIONS", name).run();
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out()).contains("validated").containsIgnoringCase("mpi");
  }

  @ParameterizedTest
  @CsvSource({"openmpi, mpirun.openmpi", "mpich, mpiexec.mpich"})
  void everyRankGetsWhatTheProfileAndTheUserSay(String name, String launcher) throws IOException {
    Gcl.assumeInstalled(launcher);
    script("echo >>\"$0.ran\"; exec \"$@\"");
    Files.writeString(folder.resolve("hosts"), "\uFEFFlocalhost slots=2\r\n");
    String own = "include " + name + "\nHOSTFILE = hosts\nBIND_TO = none\nWRAPPER = ./script\n";
    assertThat(Gcl.with(Echo.after("run", profile(own + SHAPING))).run())
        .isEqualTo(echoed("2 mpi"));
    assertThat(folder.resolve("script.ran")).hasSize(2);
  }

  @Test
  void soDoTheRanksOfTheUsersOwnLauncher() throws IOException {
    Gcl.assumeInstalled("mpiexec.mpich");
    String run = "exec \"$0\" run \"$1\" --class-path \"$2\" " + Echo.class.getName();
    Outcome outcome =
        Gcl.process(
                "mpiexec.mpich",
                "-n",
                "2",
                "sh",
                "-c",
                run,
                Gcl.SCRIPT,
                profile(SHAPING),
                Echo.classes())
            .run();
    assertThat(outcome).isEqualTo(new Outcome(0, "2 mpi deep red round[]\n", ""));
  }

  @Test
  void soDoThreadsAfterTheModulesAreLoaded() throws IOException {
    Outcome outcome =
        Gcl.with(Echo.after("run", profile("MODULES = deep red\nJAVA_FLAGS = -Dshape=round")))
            .env("BASH_FUNC_module%%", "() { shift; export COLOUR=\"$*\"; }")
            .run();
    assertThat(outcome).isEqualTo(echoed("2 threads"));
  }

  @Test
  void theLinkReachesASolverThatEmbedsTheLibrary() throws IOException {
    Path options = Files.createDirectory(folder.resolve("options"));
    Files.writeString(options.resolve("Options.mine"), "LAUNCHER = srun\nRANKS = 5\n");
    Files.createSymbolicLink(options.resolve("Options"), Path.of("Options.mine"));
    Outcome outcome =
        Gcl.process(
                System.getProperty("java.home") + "/bin/java",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Echo.class.getName())
            .env("GCL_OPTIONS", "")
            .in(folder)
            .run();
    assertThat(outcome.out()).startsWith("5 threads ");
  }

  @Test
  void doctorTellsWhereEachSettingCameFrom() throws IOException {
    String text =
        """
        TIMEOUT = 1
        ROUTE = ring
        RANKS = 3
        SHARED_MEMORY = on
        TIME = 9
        FLAGS_DOCTOR = --route=straight --device=cpu
        F90 = ftn
        CC = cc
        """;
    Outcome outcome =
        Gcl.with("doctor", profile(text), "--timeout=3")
            .env("GCL_TIMEOUT", "2")
            .env("GCL_ROUTE", "buffers")
            .env("GCL_JAVA_FLAGS", "-Dgcl.shared-memory=off")
            .run();
    assertThat(outcome.err()).hasLineCount(1).endsWith("are not used: F90, CC\n");
    String file = folder.resolve("my profile").toString();
    assertThat(outcome.out().replaceAll(" +", " "))
        .contains(
            " JDK 2",
            " bits, for stencils\n",
            " CORES_PER_RANK auto from the default\n",
            " TIMEOUT 3 from --timeout\n",
            " SHARED_MEMORY off from -Dgcl.shared-memory\n",
            " ROUTE buffers from GCL_ROUTE\n",
            " DEVICE cpu from --device in " + file + ":6\n",
            " RANKS 3 from " + file + ":3\n",
            " TIME 9 from " + file + ":5\n",
            " TRANSPORT auto from the default\n");
  }

  @Test
  void gclRanksBeatsAProfilesFlagOnlyWhereItCounts() throws IOException {
    String options = profile("FLAGS_RUN = -n 5\nFLAGS_CHECK = -n 5");
    Path source =
        Files.writeString(
            folder.resolve("Size.java"),
            "void main() { gcl.World.run(comm -> IO.print(comm.size())); }");
    assertThat(Gcl.with("run", options, source.toString()).env("GCL_RANKS", "4").run().out())
        .isEqualTo("4444");
    assertThat(Gcl.with("check", options, "--dry-run").env("GCL_RANKS", "4").run().out())
        .contains("--ranks=5");
  }

  @Test
  void aLaunchersOwnFailureIsNoWrongResult() throws IOException {
    script("exit 1");
    Outcome outcome = Gcl.with("commtest", profile("LAUNCHER = ./script")).run();
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.err()).contains("script failed with status 1");
  }

  @ParameterizedTest
  @CsvSource({"workstation, sh, 2 threads", "openmpi, mpirun.openmpi, 2 mpi"})
  void theWrapperIsFoundOnTheProfilesPath(String name, String launcher, String ranks)
      throws IOException {
    Gcl.assumeInstalled(launcher);
    Files.move(script("echo >>\"$0.ran\"; exec \"$@\""), folder.resolve("bind-ranks"));
    String own = "include " + name + "\nexport PATH=$(PROFILE_DIR)\nWRAPPER = bind-ranks\n";

    assertThat(Gcl.with(Echo.after("run", profile(own + SHAPING))).run()).isEqualTo(echoed(ranks));
    assertThat(folder.resolve("bind-ranks.ran")).exists();
  }

  @Test
  void aWrongResultComesThroughALauncher() throws IOException {
    Gcl.assumeInstalled("mpirun.openmpi");
    script(
        "exec '%s/bin/java' -Dgcl.launched=true -cp '%s' '%s'"
            .formatted(
                System.getProperty("java.home"),
                System.getProperty("java.class.path"),
                WrongRank.class.getName()));
    assertThat(Gcl.with("commtest", profile("include openmpi\nWRAPPER = ./script")).run().status())
        .isEqualTo(1);
  }

  /** Ends as {@code gcl} does when a rank has found a wrong cell. */
  static final class WrongRank {
    private WrongRank() {}

    public static void main(String[] args) {
      System.exit(gcl.launch.start.Launched.codeToExitWith(1));
    }
  }

  /**
   * The signal goes to gcl alone, which is harder than a terminal's, which the launcher gets too.
   */
  @ParameterizedTest
  @CsvSource({"openmpi, mpirun.openmpi", "mpich, mpiexec.mpich"})
  void ctrlCEndsEveryRank(String name, String launcher) throws Exception {
    Gcl.assumeInstalled(launcher);
    script("echo started; exec sleep 60");
    String options = profile("include " + name + "\nWRAPPER = ./script");
    // A shell's background job, as Maven may be, is born deaf to SIGINT.
    var builder =
        new ProcessBuilder("env", "--default-signal=INT", Gcl.SCRIPT, "check", "-n", "2", options);
    builder.environment().put("GCL_NO_BUILD", "1");
    Process gcl = builder.start();
    try {
      assertThat(gcl.inputReader().lines().limit(2)).containsExactly("started", "started");
      List<ProcessHandle> job = gcl.descendants().toList();
      assertThat(job).hasSizeGreaterThan(2);
      Gcl.process("sh", "-c", "kill -INT " + gcl.pid()).run();
      assertThat(gcl.waitFor(Duration.ofSeconds(30))).isTrue();
      assertEnds(job);
    } finally {
      gcl.descendants().forEach(ProcessHandle::destroyForcibly);
      gcl.destroyForcibly();
    }
  }

  @Test
  void soDoesASignalThatComesAsTheLauncherStarts() throws Exception {
    script("echo $$; kill -TERM $PPID; exec sleep 60 >/dev/null 2>&1");
    Outcome outcome = Gcl.with("check", profile("LAUNCHER = ./script")).run();
    assertThat(outcome.status()).isEqualTo(128 + 15);
    assertEnds(ProcessHandle.of(Long.parseLong(outcome.out().strip())).stream().toList());
  }

  @Test
  void aSignalLeavesNoTemporaryFolder() throws IOException {
    Path launcher = Files.move(script("exit 0"), folder.resolve("mpirun"));
    Files.move(script("kill -TERM $PPID; exec sleep 60"), folder.resolve("mpicc"));
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    Outcome outcome =
        Gcl.with("bench", "halo", "--workload=small")
            .env("GCL_LAUNCHER", launcher.toString())
            .env("GCL_JAVA_FLAGS", "-Djava.io.tmpdir=" + temporary)
            .run();
    assertThat(outcome).isEqualTo(new Outcome(128 + 15, "", ""));
    assertThat(temporary).isEmptyDirectory();
  }

  private static void assertEnds(List<ProcessHandle> job) {
    List<String> left = Eventually.read(() -> running(job), List::isEmpty);
    job.forEach(ProcessHandle::destroyForcibly);
    assertThat(left).isEmpty();
  }

  /** A process that has ended has no command, though it counts as alive until init reaps it. */
  private static List<String> running(List<ProcessHandle> processes) {
    return processes.stream().flatMap(process -> process.info().command().stream()).toList();
  }
}
