package gcl.programs.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.grid.DeviceMode;
import gcl.launch.command.ExitStatus;
import gcl.launch.job.JobCommand;
import gcl.programs.Gcl;
import gcl.programs.sweep.RunLauncher.Outcome;
import gcl.programs.sweep.Study.SweepRun;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class SweepTest {
  /** Does what a file beside it says for its number of ranks, and leaves a trace. */
  private static final String FICKLE =
      """
      void main() throws Exception {
        String ranks = System.getProperty("gcl.ranks");
        Files.writeString(Path.of("trace"), ranks, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        if (Files.exists(Path.of("fail" + ranks))) throw new gcl.error.CommunicationException("lost");
        if (Files.exists(Path.of("refuse" + ranks))) throw new IllegalArgumentException("too many");
        if (Files.exists(Path.of("hang" + ranks))) Thread.sleep(600_000);
        if (Files.exists(Path.of("stop" + ranks))) {
          ProcessHandle.current().parent().orElseThrow().destroy();
          Thread.sleep(600_000);
        }
      }
      """;

  @TempDir Path folder;

  @Test
  @Tag("long")
  void itGoesOnPastAFailureAndResumesAfterAnInterruption() throws IOException {
    Files.writeString(folder.resolve("Fickle.java"), FICKLE);
    Files.createFile(folder.resolve("fail1"));
    Files.createFile(folder.resolve("stop3"));
    assertThat(sweep("--mode=sync -n 1,2,3 Fickle.java").status()).isEqualTo(128 + 15);
    assertThat(folder.resolve("trace")).hasContent("123");

    Files.move(folder.resolve("stop3"), folder.resolve("refuse3"));
    Gcl.Outcome resumed = sweep("--mode=sync -n 1,2,3 Fickle.java");
    assertThat(folder.resolve("trace")).hasContent("12313");
    assertThat(resumed.status()).isEqualTo(3);
    assertThat(resumed.out())
        .contains("[2/3] sync on 2 ranks: done before")
        .containsPattern("sync +1 +- +failed +- +- +lost")
        .containsPattern("sync +2 +- +ok +[0-9.]+ +1.00")
        .containsPattern("sync +3 +- +refused +- +- +too many");
    assertThat(folder.resolve("out_3proc_Fickle_sync.txt")).hasContent("gcl: too many");
  }

  @Test
  @Tag("slow")
  void aRunIsRepeatedIfItsCommandChangesAndEndedAtTheLimit() throws IOException {
    Files.writeString(folder.resolve("Fickle.java"), FICKLE);
    assertThat(sweep("--mode=mpi -n 1 Fickle.java").status()).isZero();
    Files.createFile(folder.resolve("hang1"));
    Gcl.Outcome outcome = sweep("--mode=mpi -n 1 --limit=1 Fickle.java more");
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.out()).containsPattern("failed .* ended at the limit of 1 s");
  }

  @Test
  @Tag("slow")
  void aRunIsRepeatedIfItsProgramInputOrProfileChanges() throws IOException {
    Files.writeString(folder.resolve("Fickle.java"), FICKLE);
    for (String name : List.of("Helper.java", "input", "trace", "Options.x")) {
      Files.createFile(folder.resolve(name));
    }
    String flags = "--options=./Options.x --mode=sync -n 1 Fickle.java input trace";
    sweep(flags);
    assertThat(sweep(flags).out()).contains("done before"); // though it has written to trace
    String runs = "1";
    for (var change :
        Map.of("Helper.java", "//", "input", "7", "Options.x", "ENV = A=1").entrySet()) {
      Files.writeString(folder.resolve(change.getKey()), change.getValue());
      sweep(flags);
      runs += "1";
      assertThat(folder.resolve("trace")).as(change.getKey()).hasContent(runs);
    }
  }

  @Test
  @Tag("slow")
  void commTestRunsThroughAProfile() {
    Gcl.assumeInstalled("mpirun.openmpi");
    String flags = " --mode=mpi -n 2 commtest --ie=20 --je=12 --ke=2 --nstop=2";
    assertThat(sweep("--options=openmpi" + flags).out())
        .containsPattern("mpi +2 +2x1x1 +ok +[0-9.]+ +1.00");
    assertThat(sweep("--dry-run --options=openmpi" + flags).out()).containsPattern("mpirun.* -n 2");
  }

  @Test
  void aDryRunPrintsEachLaunchOrRefusalAndWritesNothing() {
    Gcl.Outcome outcome = sweep("--dry-run --options=slurm --modes=async,mpi -n 2,8 md");
    assertThat(outcome.status()).isZero();
    assertThat(outcome.err().lines()).hasSize(2).allMatch(line -> line.contains("async needs"));
    assertThat(outcome.out().lines().filter(line -> line.startsWith("srun")))
        .satisfiesExactly(
            first ->
                assertThat(first)
                    .contains("-n 2 ")
                    .endsWith("--mode=mpi --xproc=2 --yproc=1 --zproc=1"),
            second ->
                assertThat(second)
                    .contains("-n 8 ")
                    .endsWith("--mode=mpi --xproc=2 --yproc=2 --zproc=2"));
    assertThat(outcome.out()).doesNotContain("gcl.mode=async");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aBatchScriptAsksForTheMostRanks() {
    var job = new JobCommand(List.of(new SweepCommand()));
    Gcl.Outcome outcome = Gcl.inThisJvm(job, "sweep", "-n", "2,12,4", "md", "-e");
    assertThat(outcome.out()).as(outcome.err()).contains("--ntasks=12");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--fresh               | sweep needs md, commtest or a program",
        "--modes=sync,fast md  | --modes is \"fast\"; set it to one of mpi, sync, async, gpu",
        "-n 2,,4 md            | --ranks needs a value",
        "-n 2,0 md             | --ranks is \"0\"",
        "--size=../x md        | cannot stand in a file's name",
        "md -i 2               | the sweep chooses --xproc for each run",
        "commtest --mode=mpi   | the sweep chooses --mode for each run",
        "md --json=x           | write it before md",
        "md --nxx=3            | unknown flag --nxx",
        "Missing.java          | there is no file Missing.java",
        "run                   | run needs a program"
      })
  void badInputIsRefusedBeforeAnyRun(String flags, String message) {
    Gcl.Outcome outcome = Gcl.inThisJvm(new SweepCommand(), flags.split(" +"));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(message).hasLineCount(1);
  }

  @Test
  void usersTextStaysTextAndSpeedUpIsOverTheFirstTime() throws Exception {
    var program = new Program.UserProgram("x", List.of("x.jar", "<script>&\u0001"));
    var report =
        new SweepReport(
            new Study(program, List.of(DeviceMode.MPI), List.of(1, 2, 4), List.of()),
            List.of(
                outcome(1, ExitStatus.WRONG_RESULT, Double.NaN, "=SUM(1,\"2\")"),
                outcome(2, ExitStatus.SUCCESS, 6, ""),
                outcome(4, ExitStatus.SUCCESS, 4, "")));
    assertThat(report.status()).isEqualTo(ExitStatus.WRONG_RESULT);
    assertThat(report.csv().lines().skip(1))
        .containsExactly(
            "mpi,1,,wrong,,,9.000,out,\"'=SUM(1,\"\"2\"\")\"",
            "mpi,2,,ok,6.000000,1.0000,9.000,out,",
            "mpi,4,,ok,4.000000,1.5000,9.000,out,");
    Document svg =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(report.svg())));
    assertThat(svg.getDocumentElement().getTextContent())
        .contains("Time of run x.jar <script>&", "Speed-up of", "mpi (gaps: wrong)");
  }

  private static Outcome outcome(int ranks, ExitStatus status, double time, String reason) {
    var run = new SweepRun(DeviceMode.MPI, ranks, List.of(), Path.of("out"), Path.of("results"));
    return new Outcome(run, status, "", time, 9, reason);
  }

  private Gcl.Outcome sweep(String flags) {
    return Gcl.with(("sweep " + flags).split(" ")).brief().in(folder).run();
  }
}
