package gcl.particle;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import gcl.World;
import gcl.comm.Reduction;
import java.util.Arrays;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParticleMisuseTest {
  @ParameterizedTest
  @CsvSource({
    "NaN, 1, 'rank 2: particle 0 is at (NaN, 1.0), which is no place'",
    "1, NaN, 'rank 2: particle 0 is at (1.0, NaN), which is no place'",
    "-Infinity, 1, 'is at (-Infinity, 1.0), which is no place'",
    "99, 2.0000001, 'outside the box, which is bounded in y from 0.0 to 2.0'",
    "1, -1e-300, 'outside the box'"
  })
  void aPositionWithNoOwnerStopsEveryRankAndChangesNothing(double x, double y, String cause) {
    onThreeRanks(
        particles -> {
          double[] position = rank(particles) == 2 ? new double[] {x, y} : new double[] {-7, 1};
          System.arraycopy(position, 0, particles.positions().array(), 0, 2);
          refused(particles::migrate, cause);
          refused(() -> particles.findGhosts(1), cause);
          assertThat(particles.owned()).isEqualTo(1);
          assertThat(particles.positions().array()).startsWith(position);
          refused(() -> particles.owner(x, y), "no rank owns a particle at");
        });
  }

  @Test
  void ghostsNeedMigratedParticlesAndOneSaneCutoff() {
    onThreeRanks(
        particles -> {
          outOfOrder(() -> particles.findGhosts(1), "rank 1: particle 0 at (0.0, 0.0) is outside");
          particles.migrate();
          refused(() -> particles.findGhosts(rank(particles)), "rank 1 has the cutoff 1.0");
          refused(() -> particles.findGhosts(-1), "the cutoff is -1.0");
          refused(() -> particles.findGhosts(Double.NaN), "the cutoff is NaN");
          refused(() -> particles.findGhosts(1e9), "over 100 times the box's length in x");
          particles.findGhosts(300);
          assertThat(particles.size()).isEqualTo(rank(particles) == 1 ? 3 * 200 : 3 * 201);
        });
  }

  @Test
  void anExchangeNeedsCurrentGhostsAndItsCallsInOrder() {
    onThreeRanks(
        particles -> {
          ParticleExchange halo = ParticleExchange.plan(particles.positions());
          outOfOrder(halo::exchange, "call findGhosts");
          particles.migrate();
          particles.findGhosts(1);
          outOfOrder(halo::end, "has not begun");
          refused(() -> halo.accumulate(Reduction.SUM), "cannot accumulate positions");
          halo.begin();
          outOfOrder(halo::begin, "call end() first");
          outOfOrder(particles::migrate, "call end() first");
          outOfOrder(() -> particles.add(1), "call end() first");
          outOfOrder(particles::close, "call end() first");
          halo.end();
          particles.add(0);
          outOfOrder(halo::exchange, "call findGhosts");
          halo.close();
          particles.findGhosts(1);
          outOfOrder(halo::exchange, "is closed");
          particles.close();
          outOfOrder(particles.positions()::array, "the particles are closed");
        });
  }

  @Test
  void attributesAreTheSameOnAllRanksAndTheParticlesOwn() {
    onThreeRanks(
        particles -> {
          refused(
              () -> particles.ints("a", 1 + rank(particles)), "rank 1 has an attribute \"a\" of 2");
          refused(() -> particles.ints("a", 0), "cannot have 0 components");
          ParticleAttribute<int[]> a = particles.ints("a", 1);
          refused(() -> particles.doubles("a", 2), "already have an attribute \"a\"");
          refused(() -> ParticleExchange.plan(a, a), "each once");
          refused(
              () -> ParticleExchange.plan(rank(particles) == 0 ? a : particles.positions()),
              "ranks disagree");
          try (Particles others = Particles.in(1).open(particles.communicator())) {
            refused(
                () -> ParticleExchange.plan(others.positions(), a), "belongs to other particles");
            refused(() -> ParticleExchange.plan(new ParticleAttribute<?>[0]), "at least one");
          }
        });
  }

  @Test
  void anOrderNamesEachOwnedParticleOnce() {
    onThreeRanks(
        particles -> {
          particles.add(2);
          refused(
              () -> particles.reorder(new int[] {0, 1}), "owns 3 particles but the order names 2");
          refused(() -> particles.reorder(new int[] {0, 1, 1}), "particle 1 twice");
          refused(() -> particles.reorder(new int[] {0, 1, 3}), "particle 3 that is not owned");
          refused(() -> particles.add(-1), "use removeIf");
          refused(() -> particles.add(Integer.MAX_VALUE), "more than an array holds");
          ParticleAttribute<int[]> id = particles.ints("id", 1);
          Arrays.setAll(id.array(), n -> n + 1);
          particles.reorder(new int[] {2, 0, 1});
          assertThat(particles.removeIf(n -> id.array()[n] == 1)).isEqualTo(1);
          assertThat(particles.add(1)).isEqualTo(2);
          assertThat(id.array()).startsWith(3, 2, 0);
        });
  }

  @Test
  void aBoxMustBeOneThatAllRanksCanShare() {
    refused(() -> Particles.in(1, 0), "cannot have the lengths [1.0, 0.0]");
    refused(() -> Particles.in(Double.NaN), "cannot have the lengths");
    refused(() -> Particles.in(1, 1).periodic(Z), "has no axis z");
    refused(() -> Particles.in(1, 1).from(0), "from() got 1 numbers");
    refused(() -> Particles.in(1, 1).ranks(1, -1), "cannot have -1 ranks");
    World.run(
        2,
        comm -> {
          refused(() -> Particles.in(1, 1).ranks(3, 1).open(comm), "3x1 does not fit 2 ranks");
          refused(() -> Particles.in(1.0 + comm.rank()).open(comm), "ranks disagree");
          refused(() -> Particles.in(1).from(1e300).open(comm), "move its origin");
          try (Particles particles = Particles.in(1, 5, 2).open(comm)) {
            assertThat(particles.processGrid().size(Y)).as("the shortest cut").isEqualTo(2);
          }
        });
  }

  /** Each rank starts with one particle at the origin. */
  private static void onThreeRanks(Consumer<Particles> body) {
    World.run(
        3,
        comm -> {
          try (Particles particles = Particles.in(3, 2).periodic(X).ranks(3, 1).open(comm)) {
            particles.add(1);
            body.accept(particles);
          }
        });
  }

  private static int rank(Particles particles) {
    return particles.communicator().rank();
  }

  private static void refused(ThrowingCallable call, String cause) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(cause);
  }

  private static void outOfOrder(ThrowingCallable call, String cause) {
    assertThatIllegalStateException().isThrownBy(call).withMessageContaining(cause);
  }
}
