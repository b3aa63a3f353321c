package gcl.programs;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.comm.Communicator;
import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Flag;
import gcl.programs.Gcl.Outcome;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What becomes of the ways in which a command's ranks end. */
class ExitStatusTest {
  private record OnThreeRanks(String name, String summary, Function<Communicator, ExitStatus> body)
      implements Command {
    @Override
    public List<Flag> flags() {
      return List.of(Flag.of("size", "N", "how large"));
    }

    @Override
    public ExitStatus run(Invocation invocation) {
      return invocation.onRanks(3, body);
    }
  }

  private static Outcome run(Function<Communicator, ExitStatus> body, String... flags) {
    return Gcl.inThisJvm(new OnThreeRanks("two words", "tries", body), flags);
  }

  private static ExitStatus refuse(Communicator comm) {
    throw new IllegalArgumentException(comm.size() + " is odd; make it even");
  }

  @Test
  void theWorstRankDecides() {
    assertThat(run(comm -> comm.rank() == 1 ? ExitStatus.WRONG_RESULT : ExitStatus.SUCCESS))
        .isEqualTo(new Outcome(1, "", ""));
  }

  @Test
  void aMistakeThatAllRanksFindIsOneLine() {
    assertThat(run(ExitStatusTest::refuse))
        .isEqualTo(new Outcome(2, "", "gcl: 3 is odd; make it even\n"));
  }

  @Test
  void aFaultNamesItsRankAndPlace() {
    Outcome outcome = run(comm -> List.of(ExitStatus.SUCCESS, ExitStatus.SUCCESS).get(comm.rank()));
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.err()).startsWith("gcl: rank 2: ").contains("ExitStatusTest.java");
  }

  @Test
  void helpVersionAndDryRunRunNothing() {
    assertThat(run(ExitStatusTest::refuse, "--help").out())
        .contains("Usage: gcl two words", "--size=N", "--timeout=SECONDS", "--route");
    assertThat(run(ExitStatusTest::refuse, "--version").out()).startsWith("GCL4J ");
    assertThat(run(ExitStatusTest::refuse, "--dry", "--size=3").out()).endsWith("words --size=3\n");
  }
}
