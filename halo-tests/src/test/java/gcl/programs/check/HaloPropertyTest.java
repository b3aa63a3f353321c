package gcl.programs.check;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.geometry.Axis;
import gcl.geometry.Halo;
import gcl.grid.Grid;
import gcl.halo.Route;
import gcl.programs.check.HaloCase.FieldCase;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Exchanges on threads, checked cell by cell against global coordinates. */
@Tag("long")
class HaloPropertyTest {
  /** For each of eight rank counts. */
  private static final int CASES = Boolean.getBoolean("tests.full") ? 500 : 260;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 8, 12})
  void randomExchangesAreExact(int ranks) {
    World.run(
        ranks,
        comm -> {
          var run = new CheckRun(ranks, CASES);
          run.repeat(() -> HaloChecks.bothForms(HaloCases.draw(run.random(), ranks), comm, run));
          assertThat(run.failure()).isEmpty();
        });
  }

  static Stream<Named<HaloCase>> hardCases() {
    Halo one = Halo.of(1);
    return Stream.of(Route.values())
        .flatMap(
            route ->
                Stream.of(
                    hard(
                        "both neighbours are one rank",
                        List.of(List.of(4, 4)),
                        Set.of(X),
                        one,
                        Halo.NONE,
                        route),
                    hard(
                        "x wraps within each rank",
                        List.of(List.of(8), List.of(4, 4)),
                        Set.of(X, Y),
                        one,
                        Halo.NONE,
                        route),
                    hard(
                        "inner corners only",
                        List.of(List.of(6, 6, 6, 6), List.of(5, 5)),
                        Set.of(),
                        Halo.of(2),
                        Halo.NONE,
                        route),
                    hard(
                        "beyond the nearest rank",
                        List.of(List.of(3, 4, 3), List.of(3, 4, 3)),
                        Set.of(X, Y),
                        Halo.of(8),
                        Halo.NONE,
                        route),
                    hard(
                        "one row, repeated",
                        List.of(List.of(8, 8), List.of(1), List.of(16)),
                        Set.of(Y),
                        Halo.of(3),
                        Halo.NONE,
                        route),
                    hard(
                        "an empty rank",
                        List.of(List.of(1, 1, 1, 0)),
                        Set.of(X),
                        one,
                        Halo.NONE,
                        route),
                    hard(
                        "upper ghosts only",
                        List.of(List.of(4, 3)),
                        Set.of(X),
                        new Halo(0, 2, 0, 0, 0, 0),
                        Halo.NONE,
                        route),
                    hard(
                        "no ghosts",
                        List.of(List.of(4, 3)),
                        Set.of(X),
                        Halo.NONE,
                        Halo.NONE,
                        route),
                    hard(
                        "padded rows",
                        List.of(List.of(4, 3), List.of(5)),
                        Set.of(X, Y),
                        one,
                        new Halo(1, 3, 0, 0, 0, 0),
                        route),
                    hard(
                        "a wall in y",
                        List.of(List.of(4, 4), List.of(4, 4)),
                        Set.of(X),
                        Halo.of(2),
                        Halo.NONE,
                        route)));
  }

  @ParameterizedTest
  @MethodSource
  void hardCases(HaloCase spec) {
    World.run(
        spec.parts().stream().mapToInt(List::size).reduce(1, Math::multiplyExact),
        comm -> {
          var run = new CheckRun(0, 1);
          HaloChecks.bothForms(spec, comm, run);
          assertThat(run.failure()).isEmpty();
        });
  }

  @Test
  void aGhostThatWasNotFilledIsNamed() {
    HaloCase spec = hardCases().findFirst().orElseThrow().getPayload();
    World.run(
        2,
        comm -> {
          var run = new CheckRun(0, 1);
          try (Grid grid = spec.grid().open(comm)) {
            var factory = new FieldFactory(Arena.ofAuto(), Optional.empty());
            var oracle =
                new FieldOracle(
                    spec, spec.fields().getFirst(), factory.create(spec, grid, "u").getFirst());
            oracle.fill(1);
            oracle.verify(1, run);
          }
          assertThat(run.failure().orElseThrow())
              .contains("cell [%d, 0, 0] of field \"u0\" is wrong".formatted(4 * comm.rank() - 1));
        });
  }

  private static Named<HaloCase> hard(
      String name,
      List<List<Integer>> parts,
      Set<Axis> periodic,
      Halo halo,
      Halo padding,
      Route route) {
    List<Axis> axes = List.of(Axis.values()).subList(0, parts.size());
    var field = FieldCase.doubles(axes, halo, padding);
    return Named.of(name + ", " + route, HaloCase.of(parts, periodic, field, axes, route));
  }
}
