package gcl.programs.bench.halo;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import gcl.World;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.ProcessGrid;
import gcl.halo.HaloExchange;
import gcl.internal.settings.Profile;
import gcl.launch.command.Invocation;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.FlagParser;
import gcl.memory.ScalarType;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HaloCommandTest {
  @TempDir Path folder;

  private static Workload floats(int zHalo) {
    return new Workload(
        "w",
        Box.of(7, 5, 6),
        Halo.of(1, 3, zHalo),
        2,
        new ProcessGrid(2, 1, 1),
        3,
        ScalarType.FLOAT,
        List.of(Z, Y, X),
        true);
  }

  @Test
  void threadsAndTheBaselineAreTimedAndDrawn() throws Exception {
    assertThat(timeAndDraw("--baseline-only")).contains("threads tuned", "tuned C", "floor");
  }

  @Test
  @Tag("slow")
  void everyVariantIsTimedAndDrawn() throws Exception {
    assertThat(timeAndDraw())
        .contains(
            "threads straight", "mpi ring", "messages split", "tuned C", "floor", "MPI datatypes");
  }

  @Test
  @Tag("slow")
  void cFillsAHaloThatIsWiderThanASlice() {
    Gcl.assumeInstalled("mpicc.openmpi");
    Outcome outcome =
        Gcl.with(
                "bench",
                "halo",
                "--workload=slice",
                "--cells=9x2x3",
                "--halo=1x5x0",
                "--fields=2",
                "--baseline-only",
                "--rounds=1",
                "--millis=1")
            .env("GCL_LAUNCHER", "mpirun.openmpi")
            .run();
    assertThat(outcome.out()).as("%s", outcome).contains("tuned C", "times the floor");
  }

  @Test
  void pacedJobsGetTheFlagsOfSettings() {
    var command = new HaloCommand();
    var parser = new FlagParser(CommonFlags.after(command.flags()));
    var arguments = parser.parse(List.of("--workload=small", "--route=ring"));
    var options =
        new BenchOptions(new Invocation(List.of("bench", "halo"), arguments, Profile.NONE));
    assertThat(options.paced(options.workloads.getFirst())).contains("--route=ring");
  }

  @Test
  void theCheckSeesAnExchangeThatWasLeftOut() {
    World.run(
        2,
        comm -> {
          try (var fields = new WorkloadFields.OnHost(floats(2), comm)) {
            List<HaloExchange> all = fields.plan();
            assertThat(
                    fields.countWrong(
                        () -> all.stream().skip(1).mapToLong(HaloCommandTest::step).sum()))
                .isEqualTo(2 * 2 * (9 * 11 * 10 - 7 * 5 * 6));
            assertThat(fields.countWrong(() -> all.stream().mapToLong(HaloCommandTest::step).sum()))
                .isZero();
          }
        });
  }

  @Test
  void cGetsRowsOfTheSameBytes() throws IOException {
    assertThat(String.join(" ", PeerPrograms.arguments(floats(2))))
        .isEqualTo("3 5 7 1 3 1 6 1 1 2");
    assertThatIOException()
        .isThrownBy(() -> PeerPrograms.arguments(floats(3)))
        .withMessageContaining("odd number");
  }

  @Test
  void badShapesAreRefused() {
    for (String flag :
        List.of("--cells=4x4", "--grid=0x1x1", "--cells=99999x99999x999", "--ranks=3")) {
      Outcome outcome = Gcl.inThisJvm(new HaloCommand(), flag);
      assertThat(outcome.status()).as(flag).isEqualTo(2);
      assertThat(outcome.err()).hasLineCount(1);
    }
  }

  @Test
  void theModelPricesARealPlan() {
    var machine = new ModelledJob.Machine(1, 2, 0.5, 1000, 4000, 200, 1e5);
    var job = new ModelledJob(64_000, 112_000, 1000, machine);
    assertThat(job.messages()).isEqualTo(8);
    assertThat(job.bytes()).isEqualTo((70 * 118 - 64 * 112) * 60 * 50 * 8);
    assertThat(job.exchange()).isCloseTo(16 + 26_208_000 * 0.0015, within(1e-6));
    assertThat(job.overlappedStep()).isCloseTo(job.work() + 26_208_000 * 0.0005, within(1e-6));

    var hostsOf128 = new ModelledJob.Machine(128, 2, 0.5, 1000, 4000, 200, 1e5);
    assertThat(new ModelledJob(3200, 3200, 32, hostsOf128).reduction())
        .isEqualTo(2 * 7 * 0.5 + 3 * 2);
  }

  /** Runs a short comparison, checks the files that it writes, and returns what it prints. */
  private String timeAndDraw(String... flags) throws Exception {
    Gcl.assumeInstalled("mpicc.openmpi");
    Path json = folder.resolve("halo.json");
    Path svg = folder.resolve("halo.svg");
    var words = new ArrayList<>(List.of("bench", "halo", "--json=" + json, "--svg=" + svg));
    words.addAll(List.of("--workload=small", "--rounds=1", "--millis=1"));
    words.addAll(List.of(flags));
    Outcome outcome =
        Gcl.with(words.toArray(String[]::new)).env("GCL_LAUNCHER", "mpirun.openmpi").run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(json).content().containsPattern("\"small\": \\{\\s+\"step_us\": \\d");
    var drawing = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(svg.toFile());
    assertThat(drawing.getDocumentElement().getTextContent()).contains("GCL4J, threads", "small");
    return outcome.out();
  }

  private static long step(HaloExchange exchange) {
    exchange.exchange();
    return 1;
  }
}
