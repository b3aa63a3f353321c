package gcl.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import gcl.gpu.driver.Kernel;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PtxTest {
  private static final String SHIPPED = Kernel.text("exchange.ptx");

  @TempDir Path folder;

  @Test
  void itIsWhatTheSourceCompilesTo() throws Exception {
    assumeInstalled("clang-15");
    Path fresh = folder.resolve("fresh.ptx");
    run(Path.of(System.getProperty("tests.root"), "gcl-gpu", "make-ptx") + "", fresh + "");
    assertThat(SHIPPED.equals(Files.readString(fresh))).as("gcl-gpu/make-ptx has run").isTrue();
  }

  @Test
  void itSuitsOldDriversAndKeepsItsOrdering() {
    assertThat(SHIPPED)
        .contains(".version 7.0", "membar.sys", "ld.volatile", "st.volatile", "%globaltimer")
        .contains("exchange_param_0[" + (4 + Kernel.SLOTS) * Long.BYTES + "]")
        .doesNotContain("ld.global.nc"); // which could serve a stale inbox from a cache
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_75", "sm_90"})
  void itAssemblesWithNothingInLocalMemory(String architecture) throws Exception {
    assumeInstalled("ptxas");
    Path ptx = Files.writeString(folder.resolve("shipped.ptx"), SHIPPED);
    assertThat(run("ptxas", "-v", "-arch=" + architecture, ptx + "", "-o", folder + "/cubin"))
        .contains(" 0 bytes stack frame, 0 bytes spill stores");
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
