package gcl.programs.particle;

import gcl.World;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParticlePropertyTest {
  private static final int CASES = Boolean.getBoolean("tests.full") ? 200 : 40;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 6, 8})
  void migrationAndGhostsMatchABruteForceSearch(int ranks) {
    World.run(ranks, comm -> ParticleProperties.check(comm, Optional.empty(), CASES));
  }
}
