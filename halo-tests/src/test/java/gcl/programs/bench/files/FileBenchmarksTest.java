package gcl.programs.bench.files;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.Processes;
import gcl.io.Jobs;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileBenchmarksTest {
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
  void outputIsTimedInEachFormBesideACopy(@TempDir Path folder) {
    Outcome outcome =
        Gcl.inThisJvm(new OutputCommand(), "--cells=9", "--rounds=1", "--folder=" + folder);
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out()).contains("plain copy", "behind, as floats", "at once");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void readingIsTimedBesideAPythonThatIsThere(@TempDir Path folder) {
    Processes.runPython("-c", "");
    Function<String, Outcome> with =
        python ->
            Gcl.inThisJvm(
                new Netcdf4Command(),
                "--cells=9",
                "--rounds=1",
                "--folder=" + folder,
                "--python=" + python);
    Outcome outcome = with.apply("/usr/bin/python3");
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out()).contains("of type float", "of type double");
    assertThat(with.apply("no-python").err()).contains("name a Python that has netCDF4");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFolderThatIsNotThereIsBadInput(@TempDir Path folder) {
    Outcome outcome = Gcl.inThisJvm(new CheckpointCommand(), "--folder=" + folder.resolve("none"));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("no writable folder");
  }
}
