package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.stencil.Cells.assertHolds;
import static gcl.stencil.Cells.assertOwned;
import static gcl.stencil.Cells.code;
import static gcl.stencil.Cells.coded;
import static gcl.stencil.Ranks.onGrid;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.global.Global;
import gcl.grid.Boundary;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.internal.os.IdleStrategy;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which ghosts a stencil exchanges. All start as NaN, and those that it does not read stay so. */
class ExchangeTest {
  private static final GridSpec GRID = Grid.of(9, 7, 5).periodic(X, Y, Z).halo(2).ranks(2, 2, 1);

  private static double image(int i, int j, int k) {
    return code(Math.floorMod(i, 9), Math.floorMod(j, 7), Math.floorMod(k, 5));
  }

  /**
   * Asserts that the owned cells and these boxes have their owners' values, and nothing else has.
   */
  private static void assertFilled(DoubleField field, Box... boxes) {
    assertHolds(
        field,
        field.allocated(),
        (i, j, k) ->
            field.owned().contains(i, j, k)
                    || Stream.of(boxes).anyMatch(box -> box.contains(i, j, k))
                ? image(i, j, k)
                : Double.NaN);
  }

  @Test
  void onlyTheSidesAndLinesThatEachFieldIsReadAt() {
    onGrid(
        4,
        GRID,
        grid -> {
          DoubleField a = coded(grid.doubles("a"));
          DoubleField b = coded(grid.doubles("b"));
          DoubleField local = coded(grid.doubles("local"));
          DoubleField out = coded(grid.doubles("out"));
          Stencil.of(
                  (i, j, k) ->
                      out.set(
                          i, j, k, a.get(i - 1, j, k) + b.get(i, j + 2, k) + local.get(i, j, k)))
              .run();
          Box owned = grid.owned();
          assertOwned(out, (i, j, k) -> image(i - 1, j, k) + image(i, j + 2, k) + image(i, j, k));
          assertFilled(a, owned.shift(X, -1));
          assertFilled(b, owned.shift(Y, 2));
          assertFilled(local);
          out.allocated()
              .without(owned)
              .forEach(box -> assertHolds(out, box, (_, _, _) -> Double.NaN));
        });
  }

  @Test
  void aStarLeavesEdgesAndCornersAlone() {
    onGrid(
        4,
        GRID,
        grid -> {
          DoubleField u = coded(grid.doubles("u"));
          DoubleField out = grid.doubles("out");
          Stencil.of(
                  (i, j, k) ->
                      out.set(
                          i,
                          j,
                          k,
                          u.get(i - 1, j, k)
                              + u.get(i + 1, j, k)
                              + u.get(i, j - 1, k)
                              + u.get(i, j, k + 1)))
              .run();
          Box owned = grid.owned();
          assertFilled(
              u, owned.shift(X, -1), owned.shift(X, 1), owned.shift(Y, -1), owned.shift(Z, 1));
        });
  }

  @Test
  void aDiagonalTakesItsCornerButNotThatOfAnotherField() {
    onGrid(
        4,
        GRID,
        grid -> {
          DoubleField diagonal = coded(grid.doubles("diagonal"));
          DoubleField star = coded(grid.doubles("star"));
          DoubleField out = grid.doubles("out");
          Stencil.of(
                  (i, j, k) ->
                      out.set(
                          i,
                          j,
                          k,
                          diagonal.get(i + 1, j - 1, k)
                              + star.get(i + 1, j, k)
                              + star.get(i, j - 1, k)))
              .run();
          Box owned = grid.owned();
          assertFilled(diagonal, owned.grow(new Halo(0, 1, 1, 0, 0, 0)));
          assertFilled(star, owned.shift(X, 1), owned.shift(Y, -1));
        });
  }

  @Test
  void everyRunExchangesAnew() {
    onGrid(
        4,
        GRID,
        grid -> {
          DoubleField u = coded(grid.doubles("u"));
          DoubleField out = grid.doubles("out");
          Stencil shift = Stencil.of((i, j, k) -> out.set(i, j, k, u.get(i + 1, j, k)));
          shift.run();
          u.owned().forEach((i, j, k) -> u.set(i, j, k, -code(i, j, k)));
          shift.run();
          assertOwned(out, (i, j, k) -> -image(i + 1, j, k));
          u.swap(out);
          shift.run();
          assertOwned(out, (i, j, k) -> -image(i + 2, j, k));
        });
  }

  @Test
  void runOnABoxExchangesNothingAndNeedsNoOtherRank() {
    onGrid(
        4,
        GRID,
        grid -> {
          DoubleField u = coded(grid.doubles("u"));
          DoubleField out = grid.doubles("out");
          if (grid.communicator().rank() == 1) {
            Box owned = grid.owned();
            Stencil.of((i, j, k) -> out.set(i, j, k, u.get(i + 1, j, k))).run(owned);
            assertOwned(out, (i, j, k) -> i + 1 < owned.x1() ? code(i + 1, j, k) : Double.NaN);
          }
          assertFilled(u);
        });
  }

  @Test
  void aReductionExchangesWhatItReads() {
    onGrid(
        4,
        GRID,
        grid -> {
          DoubleField u = coded(grid.doubles("u"));
          assertThat(Stencil.sum((i, j, k) -> u.get(i, j - 2, k)).run()).isEqualTo(Global.sum(u));
          assertFilled(u, grid.owned().shift(Y, -2));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void boundariesSetGhostsAndPointsOnWallsBeforeTheyAreRead(int ranks) {
    onGrid(
        ranks,
        Grid.of(11, 3).halo(1).ranks(0, 1),
        grid -> {
          DoubleField flow =
              coded(grid.field("flow").staggered(X).boundary(X, Boundary.fixed(7)).doubles());
          DoubleField heat = coded(grid.field("heat").boundary(Y, Boundary.odd()).doubles());
          DoubleField out = grid.doubles("out");
          Stencil.of(
                  (i, j, _) ->
                      out.set(i, j, flow.get(i + 1, j) - flow.get(i, j) + heat.get(i, j - 1)))
              .run();
          assertOwned(
              out,
              (i, j, k) ->
                  (i == 10 ? 7 : code(i + 1, j, k))
                      - (i == 0 ? 7 : code(i, j, k))
                      + (j == 0 ? -code(i, 0, k) : code(i, j - 1, k)));
        });
  }

  @Test
  void theLastFaceReadsTheGhostThatABoundarySets() {
    onGrid(
        2,
        Grid.of(11).halo(1),
        grid -> {
          DoubleField cells = coded(grid.field("cells").boundary(Boundary.fixed(7)).doubles());
          DoubleField faces = grid.field("faces").staggered(X).doubles();
          Stencil.of((i, _, _) -> faces.set(i, cells.get(i))).run();
          assertOwned(faces, (i, j, k) -> i == 11 ? 7 : code(i, j, k));
        });
  }

  @Test
  void aHaloMayReachPastTheNeighbour() {
    onGrid(
        4,
        Grid.of(5).periodic(X).halo(7).split(X, 1, 0, 3, 1),
        grid -> {
          DoubleField u = coded(grid.doubles("u"));
          DoubleField out = grid.doubles("out");
          Stencil.of((i, _, _) -> out.set(i, u.get(i - 7) - u.get(i + 4))).run();
          assertOwned(out, (i, _, _) -> code((i + 3) % 5, 0, 0) - code((i + 4) % 5, 0, 0));
        });
  }

  @Test
  void aBoundarysFunctionSeesTheOutputsAsTheyWereBeforeTheRun() {
    onGrid(
        2,
        Grid.of(12, 16).periodic(Y).halo(1).ranks(1, 0),
        grid -> {
          DoubleField out = grid.doubles("out");
          DoubleField u =
              grid.field("u").boundary(X, Boundary.of((_, j, _, _) -> out.get(5, j))).doubles();
          Stencil stencil =
              Stencil.of(
                  (i, j, _) -> out.set(i, j, u.get(i - 1, j) + u.get(i, j - 1) + u.get(i, j + 1)));
          stencil.run();
          coded(out);
          if (grid.communicator().rank() == 1) {
            IdleStrategy.pause(Duration.ofMillis(100)); // gives rank 0 time for its interior
          }
          stencil.run();
          assertOwned(out, (i, j, _) -> i == 0 ? code(5, j, 0) : 0);
        });
  }
}
