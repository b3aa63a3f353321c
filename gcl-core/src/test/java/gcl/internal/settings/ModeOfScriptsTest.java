package gcl.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModeOfScriptsTest {
  @ParameterizedTest
  @CsvSource({"0,0,0,mpi", "1,0,0,sync", "1,1,0,async", "1,1,1,gpu"})
  void threeVariablesChooseTheMode(String comm, String async, String gpu, String mode) {
    Settings settings =
        Settings.DEFAULTS.withModeOfScripts(
            Map.of("COMM_USE_COMM", comm, "COMM_USE_ASYNC", async, "COMM_USE_GPU_COMM", gpu));
    assertThat(settings.get(Setting.MODE).orElseThrow()).hasToString(mode);
    assertThat(settings.sharesMemory()).isEqualTo(!mode.equals("mpi"));
  }

  @Test
  void noneLeavesTheModeOpenAndOtherValuesAreRefused() {
    assertThat(Settings.DEFAULTS.withModeOfScripts(Map.of()).get(Setting.MODE)).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.DEFAULTS.withModeOfScripts(Map.of("COMM_USE_ASYNC", "1")))
        .withMessageContainingAll("[0, 1, 0]", "1 1 0 (async)");
  }
}
