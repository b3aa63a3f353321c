package gcl.programs.gpucheck;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.launch.command.ExitStatus;
import gcl.launch.output.Json;
import gcl.programs.ChildRun;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CheckPartTest {
  private static PartResult md(double energy) {
    return new PartResult(
        CheckPart.ONE_RANK,
        new ChildRun(ExitStatus.SUCCESS, 1, ""),
        new Json().put("last_row", new Json().put("potential", energy)),
        "");
  }

  @Test
  void theLimitsAddUpToUnderEightMinutes() {
    assertThat(CheckPart.all(Optional.empty()).stream().mapToInt(CheckPart::seconds).sum())
        .isLessThan(8 * 60);
  }

  @Test
  void mdIsWrongUnlessItEndsWithTheCpusEnergy() {
    assertThat(md(-1.2 + 1e-13).comparedWith(md(-1.2)).status()).isEqualTo(ExitStatus.SUCCESS);
    assertThat(md(-1.2001).comparedWith(md(-1.2)).row()).contains("wrong", "-1.2001");
    assertThat(md(Double.NaN).comparedWith(md(-1.2)).status()).isEqualTo(ExitStatus.WRONG_RESULT);
  }
}
