package gcl.programs;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("long")
class PorousTest {
  @Test
  @Tag("slow")
  void aSlitHasPoiseuillesProfile() {
    assertThat(run("-n", "2", "examples/Porous.java", "slit", "12"))
        .containsPattern("profile by \\d\\.\\de-(0[7-9]|1)");
  }

  @Test
  @Tag("slow")
  void theDragNearsZickAndHomsys() {
    assertThat(run("-n", "2", "examples/Porous.java", "24")).contains("drag 7.78");
    assertThat(run("-n", "2", "examples/Porous.java", "32")).contains("drag 7.65");
  }

  /** The mean of the parabola at the centres of six voxels is (6^2 + 1/2) / 12. */
  @Test
  void aFileOfVoxelsHasTheSlitsPermeability(@TempDir Path folder) throws IOException {
    byte[] voxels = new byte[3 * 4 * 8];
    Arrays.fill(voxels, 3 * 4 * 6, voxels.length, (byte) 255);
    Path file = Files.write(folder.resolve("slit.raw"), voxels);
    assertThat(run("-n", "3", "examples/Porous.java", file.toString(), "3", "4", "8"))
        .contains("porosity 0.7500")
        .containsPattern("permeability 2\\.2812[45]");
  }

  @Test
  @Tag("slow")
  void aSealedSampleLetsNothingThrough(@TempDir Path folder) throws IOException {
    byte[] voxels = new byte[8 * 4 * 4];
    IntStream.range(0, 4 * 4).forEach(row -> voxels[8 * row + 3] = 1);
    Path file = Files.write(folder.resolve("wall.raw"), voxels);
    assertThat(run("-n", "2", "examples/Porous.java", file.toString(), "8", "4", "4"))
        .containsPattern("permeability -?(0\\.0 |[0-9.]+E-[1-9][0-9])");
  }

  @ParameterizedTest
  @Tag("slow")
  @CsvSource({"2, no voxel is solid", "rock.raw, FILE NX NY NZ"})
  void whatCannotRunIsRefused(String argument, String words) {
    assertThat(Gcl.with("run", "examples/Porous.java", argument).brief().run().err())
        .contains(words);
  }

  private static String run(String... words) {
    Outcome outcome =
        Gcl.with(Stream.concat(Stream.of("run"), Stream.of(words)).toArray(String[]::new))
            .brief()
            .run();
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome.out();
  }
}
