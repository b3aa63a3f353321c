package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.stencil.Cells.assertOwned;
import static gcl.stencil.Cells.code;
import static gcl.stencil.Cells.coded;
import static gcl.stencil.Ranks.onGrid;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.grid.DoubleField;
import gcl.grid.Grid;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A JVM that lacks the Vector API runs scalar code, and says which flag it misses. */
class ScalarFallbackTest {
  /** What that JVM runs. */
  static final class Solver {
    private Solver() {}

    static void main() {
      onGrid(
          2,
          Grid.of(37, 5).periodic(X).halo(1),
          grid -> {
            DoubleField u = coded(grid.doubles("u"));
            DoubleField v = grid.doubles("v");
            Stencil stencil = Stencil.of((i, j, _) -> v.set(i, j, u.get(i + 1, j)));
            stencil.warmUp();
            stencil.run();
            assertOwned(v, (i, j, k) -> code((i + 1) % 37, j, k));
            IO.println(stencil.describe());
          });
    }
  }

  @Test
  void describeNamesTheFlag() throws IOException, InterruptedException {
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Solver.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    assertThat(jvm.waitFor()).as(output).isZero();
    assertThat(output)
        .contains("scalar", "--add-modules jdk.incubator.vector")
        .doesNotContain("WARNING");
  }
}
