package gcl.programs.bench.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.io.Jobs;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointCommandTest {
  @Test
  void reportsEachSplitAndLeavesOnlyItsResults(@TempDir Path folder) {
    Path json = folder.resolve("results.json");
    Outcome outcome =
        Gcl.inThisJvm(
            new CheckpointCommand(),
            "--cells=9",
            "--rounds=1",
            "--folder=" + folder,
            "--json=" + json);
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out().lines().filter(line -> line.matches("split in [xyz] .* to .*")))
        .hasSize(3);
    assertThat(json).content().contains("\"ratio\"");
    assertThat(Jobs.namesIn(folder)).containsExactly("results.json");
  }

  @Test
  void aFolderThatIsNotThereIsBadInput(@TempDir Path folder) {
    Outcome outcome = Gcl.inThisJvm(new CheckpointCommand(), "--folder=" + folder.resolve("none"));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("no writable folder");
  }
}
