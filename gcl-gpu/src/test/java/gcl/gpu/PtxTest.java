package gcl.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import gcl.gpu.driver.ExchangeKernel;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PtxTest {
  private static final String SHIPPED = ExchangeKernel.text("exchange.ptx");
  private static final Path ROOT = Path.of(System.getProperty("tests.root"));
  private static final Path MD =
      ROOT.resolve("halo-tests/src/main/resources/gcl/programs/md/md.ptx");

  @TempDir Path folder;

  @Test
  void itIsWhatTheSourceCompilesTo() throws Exception {
    assumeInstalled("clang-15");
    run(ROOT.resolve("gcl-gpu/make-ptx") + "", folder + "");
    assertThat(SHIPPED.equals(Files.readString(folder.resolve("exchange.ptx"))))
        .as("gcl-gpu/make-ptx has run")
        .isTrue();
    assertThat(Files.mismatch(MD, folder.resolve("md.ptx")))
        .as("gcl-gpu/make-ptx has run for md")
        .isEqualTo(-1);
  }

  @Test
  void mdFusesNoMultiplyAndAdd() throws Exception {
    // The assembler may fuse a sum or product that does not name its rounding.
    assertThat(Files.readString(MD))
        .contains(".version 7.0", "mul.rn.f64", "add.rn.f64", "sqrt.rn.f64", "div.rn.f64")
        .doesNotContain("fma.", "mul.f64", "add.f64", "sub.f64", ".approx");
  }

  @Test
  void itSuitsOldDriversAndKeepsItsOrdering() {
    assertThat(SHIPPED)
        .contains(".version 7.0", "membar.sys", "ld.volatile", "st.volatile", "%globaltimer")
        .contains("exchange_param_0[" + (4 + ExchangeKernel.SLOTS) * Long.BYTES + "]")
        .doesNotContain("ld.global.nc"); // which could serve a stale inbox from a cache
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_75", "sm_80", "sm_90"})
  void itAssemblesWithNothingInLocalMemory(String architecture) throws Exception {
    assumeInstalled("ptxas");
    Path ptx = Files.writeString(folder.resolve("shipped.ptx"), SHIPPED);
    for (Path file : List.of(ptx, MD)) {
      String log = run("ptxas", "-v", "-arch=" + architecture, file + "", "-o", folder + "/cubin");
      assertThat(log.lines().filter(line -> line.contains("stack frame")))
          .isNotEmpty()
          .allMatch(line -> line.contains(" 0 bytes stack frame, 0 bytes spill stores"));
    }
  }

  private static String run(String... words) throws Exception {
    Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private static void assumeInstalled(String program) {
    boolean installed =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(path -> Files.isExecutable(Path.of(path, program)));
    if ("1".equals(System.getenv("GCL_TESTS_REQUIRE_ALL"))) {
      assertThat(installed).as(program + " is installed").isTrue();
    }
    assumeTrue(installed, program + " is not installed");
  }
}
