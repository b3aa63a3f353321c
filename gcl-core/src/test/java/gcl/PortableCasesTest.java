package gcl;

import gcl.PortableCases.Case;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PortableCasesTest {
  static List<Case> portable() {
    return PortableCases.ALL;
  }

  @ParameterizedTest
  @MethodSource("portable")
  void portableCasesPassOnThreads(Case each) {
    for (int ranks = 2; ranks <= 4; ranks++) {
      World.run(ranks, each.body());
    }
  }
}
