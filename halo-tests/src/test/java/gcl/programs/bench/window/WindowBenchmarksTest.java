package gcl.programs.bench.window;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WindowBenchmarksTest {
  @Test
  void shiftPrintsEveryTableBesideC(@TempDir Path folder) {
    Gcl.assumeInstalled("mpicc");
    Gcl.assumeInstalled("mpirun");
    Path json = folder.resolve("shift.json");
    Path svg = folder.resolve("shift.svg");
    Outcome outcome =
        Gcl.inThisJvm(new ShiftCommand(), "--millis=1", "--json=" + json, "--svg=" + svg);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out())
        .as(outcome.err())
        .containsSubsequence("accumulate forward", "put backward", "get backward", "memcpy")
        .containsPattern("put-1024( +[0-9]+\\.[0-9]+){3}");
    assertThat(outcome.out().lines().filter(line -> line.contains("n/a"))).hasSize(4);
    assertThat(outcome.out().lines().filter(line -> line.matches(" +8388608 .*"))).hasSize(6);
    assertThat(json).content().contains("\"mb_per_s\"", "\"c_us\"", "\"data_right\": true");
    assertThat(svg).content().contains("<polyline", "get backward");
  }

  @Test
  void overlapPrintsEveryTable(@TempDir Path folder) {
    Path json = folder.resolve("overlap.json");
    Path svg = folder.resolve("overlap.svg");
    Outcome outcome =
        Gcl.inThisJvm(
            new OverlapCommand(),
            "-n",
            "4",
            "--samples=1",
            "--background-copy=on",
            "--json=" + json,
            "--svg=" + svg);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out().lines().filter(line -> line.matches(" *[0-9]+( \\| +[0-9.]+){4}")))
        .hasSize(8 * 20);
    assertThat(OverlapRun.SIZES).startsWith(8, 16).endsWith(1 << 20).doesNotHaveDuplicates();
    assertThat(json).content().contains("\"vector accumulate\"", "\"data_right\": true");
    assertThat(svg).content().contains("strided get").doesNotContain("NaN");
  }

  @Test
  void ranksThatCannotBePairedAreRefused() {
    Outcome odd = Gcl.inThisJvm(new OverlapCommand(), "-n", "3");
    assertThat(odd.status()).isEqualTo(2);
    assertThat(odd.err()).contains("even number");
    assertThat(Gcl.inThisJvm(new ShiftCommand(), "-n", "1").status()).isEqualTo(2);
  }
}
