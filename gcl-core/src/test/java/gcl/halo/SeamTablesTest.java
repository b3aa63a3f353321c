package gcl.halo;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.CubeCorners;
import gcl.geometry.Pivot;
import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.BlockGridSpec;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.IntField;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Worked examples of each seam, by the index rules of NEMO, FMS, FV3 and CGNS. A point starts as
 * 1000t + 100j + i.
 */
class SeamTablesTest {
  private static final GridSpec GLOBE = Grid.of(8, 4).periodic(X).halo(2);

  /** Tells v from u, and keeps every value from zero, whose sign would not show. */
  private static final int V = 20_000;

  private static final int U = 10_000;

  @ParameterizedTest
  @CsvSource({
    "F, T, 3, . . . . . . . .",
    "F, T, 4, 307 306 305 304 303 302 301 300",
    "F, T, 5, 207 206 205 204 203 202 201 200",
    "F, U, 3, . . . . . . . .",
    "F, U, 4, 300 307 306 305 304 303 302 301",
    "F, U, 5, 200 207 206 205 204 203 202 201",
    "F, V, 4, . . . . 403 402 401 400",
    "F, V, 5, 307 306 305 304 303 302 301 300",
    "F, F, 4, . . . . . 403 402 401",
    "F, F, 5, 300 307 306 305 304 303 302 301",
    "T, T, 3, . . . . . 303 302 301",
    "T, T, 4, 200 207 206 205 204 203 202 201",
    "T, T, 5, 100 107 106 105 104 103 102 101",
    "T, U, 3, 301 . . . . 304 303 302",
    "T, U, 4, 201 200 207 206 205 204 203 202",
    "T, U, 5, 101 100 107 106 105 104 103 102",
    "T, V, 4, 300 307 306 305 304 303 302 301",
    "T, V, 5, 200 207 206 205 204 203 202 201",
    "T, F, 4, 301 300 307 306 305 304 303 302",
    "T, F, 5, 201 200 207 206 205 204 203 202",
    "U, T, 3, . . . . 303 302 301 300",
    "U, U, 3, . . . . . 303 302 301",
    "U, V, 4, 307 306 305 304 303 302 301 300",
    "U, F, 5, 200 207 206 205 204 203 202 201"
  })
  void theNorthFold(Pivot pivot, char points, int j, String row) {
    assertRow(GLOBE.fold(pivot), points, j, row);
  }

  @ParameterizedTest
  @CsvSource({
    "T, -1, 4 5 6 7 0 1 2 3",
    "T, -2, 104 105 106 107 100 101 102 103",
    "T, 4, 304 305 306 307 300 301 302 303",
    "T, 5, 204 205 206 207 200 201 202 203",
    "V, -1, 104 105 106 107 100 101 102 103",
    "V, 4, . . . . . . . .",
    "V, 5, 304 305 306 307 300 301 302 303"
  })
  void thePoles(char points, int j, String row) {
    assertRow(GLOBE.poles(), points, j, row);
  }

  @Test
  void aShiftedEdge() {
    World.run(
        3,
        comm -> {
          try (Grid grid = GLOBE.periodic(Y).shifted(X, Y, 1).ranks(3, 1).open(comm)) {
            IntField q = numbered(grid.field("q"), 0);
            HaloExchange.plan(q).exchange();
            assertThat(line(comm, List.of(q), 0, "i=-1", 4)).isEqualTo("107 207 307 7");
            assertThat(line(comm, List.of(q), 0, "i=8", 4)).isEqualTo("300 0 100 200");
          }
        });
  }

  @ParameterizedTest
  @CsvSource({
    "0, i=-1, 4303 4302 4301 4300, v4303 v4302 v4301 v4300, -u5300 -u4303 -u4302 -u4301",
    "0, j=4, 2300 2200 2100 2000, -u4300 -v2300 -v2200 -v2100, u2300 u2200 u2100 u2000",
    "1, i=4, 3003 3002 3001 3000, v3003 v3002 v3001 v3000, -v5003 -u3003 -u3002 -u3001",
    "1, j=-1, 5303 5203 5103 5003, -v3 -v5303 -v5203 -v5103, u5303 u5203 u5103 u5003"
  })
  void theCubesEdges(int tile, String where, String cells, String alongX, String alongY) {
    for (int ranks : List.of(1, 5, 12)) {
      World.run(
          ranks,
          comm -> {
            try (BlockGrid cube = BlockGrid.cubedSphere(4).halo(2).open(comm)) {
              BlockField<IntField> q = cube.field("q", spec -> numbered(spec, 0));
              BlockField<IntField> u =
                  cube.field("u", spec -> numbered(spec.staggered(X).vector(X), U));
              BlockField<IntField> v =
                  cube.field("v", spec -> numbered(spec.staggered(Y).vector(Y), V));
              BlockField<IntField> dy = cube.field("dy", spec -> numbered(spec.staggered(X), U));
              BlockField<IntField> dx = cube.field("dx", spec -> numbered(spec.staggered(Y), V));
              cube.partners(u, v);
              cube.partners(dy, dx);
              HaloExchange halo = HaloExchange.plan(q, u, v, dy, dx);
              halo.exchange();
              assertThat(
                      Stream.of(q, u, v, dy, dx)
                          .map(field -> line(comm, field.parts(), tile, where, 4)))
                  .containsExactly(
                      cells, alongX, alongY, alongX.replace("-", ""), alongY.replace("-", ""));
              halo.resetCounters();
              halo.exchange();
              assertThat(halo.counters().messagesSent()).isEqualTo(halo.messageSizes().size());
            }
          });
    }
  }

  @ParameterizedTest
  @CsvSource({"UNTOUCHED, 0 0 0 0", "FOR_X, 4303 4302 4203 4202", "FOR_Y, 5300 5200 5301 5201"})
  void theCubesCorners(CubeCorners choice, String cells) {
    World.run(
        2,
        comm -> {
          try (BlockGrid cube = BlockGrid.cubedSphere(4).halo(2).open(comm)) {
            BlockField<IntField> q = cube.field("q", spec -> numbered(spec, 0));
            HaloExchange.plan(Ghosts.ALL.cubeCorners(choice), q).exchange();
            if (comm.rank() == 0) {
              IntField first = q.parts().getFirst();
              assertThat(
                      "%d %d %d %d"
                          .formatted(
                              first.get(-1, -1),
                              first.get(-2, -1),
                              first.get(-1, -2),
                              first.get(-2, -2)))
                  .isEqualTo(cells);
            }
          }
        });
  }

  @Test
  void theFirstTwoTilesOwnTheVerticesThatAreLeftOver() {
    World.run(
        4,
        comm -> {
          try (BlockGrid cube = BlockGrid.cubedSphere(4).open(comm)) {
            BlockField<IntField> q = cube.field("q", spec -> numbered(spec.staggered(X, Y), 0));
            HaloExchange.plan(q).exchange();
            for (int tile = 0; tile < 6; tile += 2) {
              assertThat(line(comm, q.parts(), tile, "i=0", 5)).endsWith(" 400");
              assertThat(line(comm, q.parts(), tile + 1, "j=0", 5)).endsWith(" 1004");
            }
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {-2, 0})
  void theExampleOfTheCgnsStandard(int acrossTheSide) {
    BlockGridSpec zones =
        BlockGrid.of(16, 8, 4)
            .andTile(6, 8, 4)
            .join(
                0,
                new int[] {17, 3, 1, 17, 9, 5},
                1,
                new int[] {7, 9, 5, 1, 9, 1},
                acrossTheSide,
                -1,
                -3);
    World.run(
        1,
        comm -> {
          try (BlockGrid grid = zones.blocks(1, 1, 1).halo(1).open(comm)) {
            BlockField<IntField> q = grid.field("q", FieldSpec::ints);
            q.parts().getLast().set(5, 7, 3, 42);
            HaloExchange.plan(q).exchange();
            assertThat(q.parts().getFirst().get(16, 2, 0)).isEqualTo(42);
          }
        });
  }

  /**
   * Checks a scalar and both components of a vector, whose copies change sign. A dot is a point
   * that stays.
   */
  private static void assertRow(GridSpec spec, char points, int j, String row) {
    Axis[] staggered =
        Stream.of(X, Y)
            .filter(axis -> points == 'F' || points == (axis == X ? 'U' : 'V'))
            .toArray(Axis[]::new);
    List<String> entries = List.of(row.split(" ", -1));
    Function<String, String> expected =
        prefix ->
            IntStream.range(0, 8)
                .mapToObj(
                    i ->
                        entries.get(i).equals(".")
                            ? prefix.replace("-", "") + (100 * j + i)
                            : prefix + entries.get(i))
                .collect(Collectors.joining(" "));
    for (int ranks : List.of(1, 6)) {
      World.run(
          ranks,
          comm -> {
            try (Grid grid = spec.open(comm)) {
              IntField q = numbered(grid.field("q").staggered(staggered), 0);
              IntField u = numbered(grid.field("u").staggered(staggered).vector(X), U);
              IntField v = numbered(grid.field("v").staggered(staggered).vector(Y), V);
              HaloExchange.plan(q, u, v).exchange();
              assertThat(
                      Stream.of(q, u, v).map(field -> line(comm, List.of(field), 0, "j=" + j, 8)))
                  .containsExactly(expected.apply(""), expected.apply("-u"), expected.apply("-v"));
            }
          });
    }
  }

  private static IntField numbered(FieldSpec spec, int base) {
    IntField field = spec.ints();
    field
        .owned()
        .forEach((i, j, _) -> field.set(i, j, base + 1000 * spec.grid().tile() + 100 * j + i));
    return field;
  }

  /**
   * Returns a line such as {@code j=4} of a tile, on which all parts that hold a point must agree.
   */
  private static String line(
      Communicator comm, List<IntField> parts, int tile, String where, int length) {
    int fixed = Integer.parseInt(where.substring(2));
    StringJoiner line = new StringJoiner(" ");
    for (int n = 0; n < length; n++) {
      int i = where.startsWith("i") ? fixed : n;
      int j = where.startsWith("i") ? n : fixed;
      IntSummaryStatistics found =
          parts.stream()
              .filter(part -> part.grid().tile() == tile && part.allocated().contains(i, j, 0))
              .mapToInt(part -> part.get(i, j))
              .summaryStatistics();
      int value = comm.allReduce(found.getMax(), Reduction.MAX);
      assertThat(comm.allReduce(found.getMin(), Reduction.MIN)).isEqualTo(value);
      line.add(
          (value < 0 ? "-" : "")
              + List.of("", "u", "v").get(Math.abs(value) / U)
              + Math.abs(value) % U);
    }
    return line.toString();
  }
}
