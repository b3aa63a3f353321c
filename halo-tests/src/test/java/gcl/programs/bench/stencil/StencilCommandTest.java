package gcl.programs.bench.stencil;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Box;
import gcl.launch.command.ExitStatus;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.programs.bench.Comparison;
import gcl.programs.bench.ResultTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StencilCommandTest {
  private static final String NUMBER = " +[0-9]+\\.[0-9]+";
  private static final String TIMES = " +19x19x19(" + NUMBER + "){4} to" + NUMBER;
  private static final String VERDICT = " +[0-9]+ bits +same\n";

  @TempDir Path folder;

  @Test
  void everyWorkloadHasTheBitsOfVectorisedC() {
    assumeC();
    Path json = folder.resolve("stencil.json");
    Outcome outcome =
        Gcl.inThisJvm(
            new StencilCommand(),
            "--cells=19",
            "--rounds=1",
            "--millis=1",
            "--steps=5",
            "--json=" + json);
    assertThat(outcome.status()).as("%s", outcome).isZero();
    for (String kernel : List.of("heat", "hdiff", "wave", "lbm", "column")) {
      assertThat(outcome.out()).containsPattern("\n" + kernel + TIMES + NUMBER + VERDICT);
    }
    for (String stepping : List.of("stencil", "sequence")) {
      assertThat(outcome.out()).containsPattern("\nheat3d, " + stepping + TIMES + " +-" + VERDICT);
    }
    assertThat(json)
        .content()
        .contains("\"lbm\"", "\"speed\"", "\"plain_speed\"", "\"same_bits\": true");
  }

  @Test
  @Tag("slow")
  void freshJvmsAreSummedUp() {
    assumeC();
    Path json = folder.resolve("jvms.json");
    Outcome outcome =
        Gcl.with(
                "bench",
                "stencil",
                "--workload=hdiff",
                "--jvms=2",
                "--rounds=1",
                "--millis=1",
                "--json=" + json)
            .run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out())
        .containsPattern("(?s)JVM 2 of 2.*lowest.*hdiff, in memory(" + NUMBER + "){4}\n")
        .doesNotContain("wave");
    assertThat(json).content().contains("\"jvms\": 2", "\"hdiff, in cache\"", "\"lowest_speed\"");
  }

  @Test
  void wrongBitsAndScalarCAreShownAndFail() {
    StencilReport wrong = report(256, false);
    assertThat(wrong.text()).containsPattern("256 bits +wrong");
    assertThat(wrong.status()).isEqualTo(ExitStatus.WRONG_RESULT);
    StencilReport scalar = report(0, true);
    assertThat(scalar.text()).containsPattern(" 0\\.50 .* none +same");
    assertThat(scalar.status()).isEqualTo(ExitStatus.FAILURE);
  }

  @Test
  void badFlagsAreRefusedWithTheRemedy() {
    assertThat(Gcl.inThisJvm(new StencilCommand(), "--workload=cold").err())
        .contains("one of heat, hdiff");
    assertThat(Gcl.inThisJvm(new StencilCommand(), "--cells=4").err()).contains("at least 18");
    assertThat(Gcl.inThisJvm(new StencilCommand(), "--transport=mpi").err())
        .contains("bench stencil runs on threads", "--transport=threads");
  }

  private static StencilReport report(int vectorBits, boolean sameBits) {
    var row = new ResultTable.Row();
    row.add(2, 1);
    return new StencilReport(
        Map.of("heat", new Comparison(Box.of(7, 5, 3), row, vectorBits, sameBits)));
  }

  private static void assumeC() {
    Gcl.assumeInstalled("mpicc");
    Gcl.assumeInstalled("mpirun");
  }
}
