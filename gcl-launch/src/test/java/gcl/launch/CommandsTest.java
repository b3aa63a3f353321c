package gcl.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Flag;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
  private record Named(String name, String summary, List<Flag> flags) implements Command {
    Named(String name) {
      this(name, "", List.of());
    }

    @Override
    public ExitStatus run(Invocation invocation) {
      return ExitStatus.SUCCESS;
    }
  }

  private final Commands commands =
      new Commands(List.of(new Named("bench halo"), new Named("bench shift"), new Named("check")));

  @Test
  void aCommandHasOneWordOrTwo() {
    assertThat(commands.select(List.of("check", "halo")).name()).isEqualTo("check");
    assertThat(commands.select(List.of("bench", "shift", "-n2")).name()).isEqualTo("bench shift");
  }

  @ParameterizedTest
  @CsvSource({
    "chekc, the nearest is check",
    "bench, 'write one of bench halo, bench shift'",
    "-n2, a command comes first"
  })
  void anUnknownCommandGetsAHint(String word, String hint) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> commands.select(List.of(word)))
        .withMessageContaining(hint);
  }
}
