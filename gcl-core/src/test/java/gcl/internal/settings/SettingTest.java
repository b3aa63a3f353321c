package gcl.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingTest {
  @ParameterizedTest
  @CsvSource({"on, off", "TRUE, False", "yes, no", "1, 0"})
  void allSwitchesTakeTheSameWords(String on, String off) {
    assertThat(Setting.CHECKING.parse(on, "it")).isTrue();
    assertThat(Setting.CHECKING.parse(off, "it")).isFalse();
    assertThat(Setting.GPU_AWARE_MPI.parse(on, "it")).contains(true);
    assertThat(Setting.GPU_AWARE_MPI.parse(off, "it")).contains(false);
    assertThat(Setting.TRACE.parse(off, "it")).isEmpty();
    assertThat(Setting.TRACE.parse(on, "it")).contains(Path.of("trace.json"));
  }
}
