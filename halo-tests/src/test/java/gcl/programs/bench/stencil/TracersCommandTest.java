package gcl.programs.bench.stencil;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TracersCommandTest {
  @Test
  @Tag("slow")
  void bothWaysAreTimedBesideNoExchange() {
    Outcome outcome = Gcl.with("bench", "tracers", "--fields=3", "--rounds=1").run();
    assertThat(outcome.out())
        .as("%s", outcome)
        .containsPattern("as a sequence( +[0-9]+\\.[0-9]+){4}")
        .containsPattern("step by step( +[0-9]+\\.[0-9]+){4}");
  }
}
