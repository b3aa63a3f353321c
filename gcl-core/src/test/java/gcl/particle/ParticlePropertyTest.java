package gcl.particle;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.geometry.Decomposition;
import gcl.grid.Grid;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class ParticlePropertyTest {
  private static final int CASES = Boolean.getBoolean("tests.full") ? 200 : 40;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 6, 8})
  void migrationAndGhostsMatchABruteForceSearch(int ranks) {
    World.run(ranks, comm -> ParticleProperties.check(comm, Optional.empty(), CASES));
  }

  @Test
  void aParticleBelongsToTheRankOfItsCell() {
    World.run(
        6,
        comm -> {
          Decomposition cells = Grid.of(7, 5).periodic(Y).split(X, 4, 0, 3).decompose(6);
          try (Particles particles = Particles.in(14, 1).from(-3, 0).like(cells).open(comm)) {
            cells
                .domain()
                .forEach(
                    (i, j, _) ->
                        assertThat(particles.owner(2.0 * i - 2, 0.2 * j - 0.9))
                            .isEqualTo(cells.owner(i, j, 0).orElseThrow()));
          }
        });
  }
}
