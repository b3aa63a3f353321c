package gcl.launch.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutputTest {
  private static String progress(boolean terminal, Duration delay) {
    var bytes = new ByteArrayOutputStream();
    try (var line = new ProgressLine(new PrintStream(bytes, true, UTF_8), terminal, delay)) {
      line.show("timing", 1, 4);
    }
    return bytes.toString(UTF_8);
  }

  @Test
  void progressShowsOnlyOnATerminalInALongRunAndIsWiped() {
    assertThat(progress(/* terminal= */ true, Duration.ZERO))
        .isEqualTo("\r\033[Ktiming: 25 %\r\033[K");
    assertThat(progress(/* terminal= */ true, Duration.ofHours(1))).isEmpty();
    assertThat(progress(/* terminal= */ false, Duration.ZERO)).isEmpty();
  }

  @Test
  void jsonKeepsItsOrderAndStaysValid() {
    Json json = new Json().put("z", List.of(1, Double.NaN)).put("a", Map.of(8, "\"x\""));
    assertThat(json.toString().replaceAll("\\s", ""))
        .isEqualTo("{\"z\":[1,null],\"a\":{\"8\":\"\\\"x\\\"\"}}");
  }
}
