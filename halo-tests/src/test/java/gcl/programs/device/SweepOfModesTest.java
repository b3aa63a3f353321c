package gcl.programs.device;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The study of CoMD's users, in small. */
@Tag("long")
class SweepOfModesTest {
  @Test
  @Tag("slow")
  void allFourModesRunOnTwoAndFourRanks(@TempDir Path folder) throws IOException {
    Gcl sweep = Gcl.with("sweep -n 2,4 --device-index=0 md -x 4 -y 4 -z 4 -N 2".split(" "));
    Outcome outcome = Backend.CUDA.offerTo(sweep).brief().in(folder).run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    String log = Files.readString(folder.resolve("run.log"));
    for (String mode : List.of("mpi", "sync", "async", "gpu")) {
      assertThat(outcome.out()).containsPattern("\n" + mode + " +2 +2x1x1 +ok +[0-9.]+ +[0-9.]+\n");
      // A kernel that waits for three others on its own device could wait for ever.
      String onFour = mode.equals("gpu") ? "refused +- +- +\\S" : "ok";
      assertThat(outcome.out()).containsPattern("\n" + mode + " +4 +2x2x1 +" + onFour);
      String output = Files.readString(folder.resolve("out_2proc_4_" + mode + ".txt"));
      assertThat(output).contains("mode " + mode, "-1.166063303478");
      assertThat(log)
          .contains(output)
          .containsPattern(mode + " on 4 ranks, start \\d{4}-")
          .containsPattern(mode + " on 4 ranks, end \\d{4}-");
    }
    assertThat(Files.readAllLines(folder.resolve("sweep.csv"))).hasSize(9);
    assertThat(folder.resolve("sweep.svg")).content().contains("gpu (gaps: refused)");
  }
}
