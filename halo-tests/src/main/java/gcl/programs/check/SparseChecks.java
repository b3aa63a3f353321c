package gcl.programs.check;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.Pivot;
import gcl.global.ExactSum;
import gcl.grid.ByteField;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.Mask;
import gcl.halo.HaloExchange;
import gcl.sparse.SparseGrid;
import gcl.stencil.Sequence;
import gcl.stencil.Stencil;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Stencils on a sparse grid give the bits of plain loops over a dense one on one rank. */
final class SparseChecks {
  static final List<Check> ALL = List.of(new Check("halo.sparse", SparseChecks::random));

  private static final int STEPS = 3;
  private static final double FILL = 0.375;

  private SparseChecks() {}

  /** A grid, and a mask of random cells in a part of it. */
  private record SparseCase(Box cells, int edges, boolean isPlanar, long seed, int solidBeyond) {
    private static final List<UnaryOperator<GridSpec>> EDGES =
        List.of(
            spec -> spec,
            spec -> spec.periodic(X, Y, Z),
            spec -> spec.periodic(X, Y).shifted(X, Y, 3),
            spec -> spec.periodic(X).fold(Pivot.F));

    static SparseCase draw(Random random) {
      Box cells = Box.of(2 * random.nextInt(1, 12), random.nextInt(2, 17), random.nextInt(1, 6));
      return new SparseCase(
          cells,
          random.nextInt(EDGES.size()),
          random.nextInt(3) > 0,
          random.nextLong(),
          random.nextInt(1, 24));
    }

    GridSpec spec() {
      return EDGES
          .get(edges)
          .apply(Grid.of(cells.x1(), cells.y1(), cells.z1()))
          .halo(new Halo(2, 1, 1, 1, 1, 0));
    }

    boolean isActive(int i, int j, int k) {
      return i + j + k == 0
          || (j < solidBeyond && Randoms.mix(seed + i + 100L * j + 10_000L * k) % 3 != 0);
    }

    DoubleField field(FieldSpec spec) {
      return (isPlanar ? spec.planar() : spec).components(3).fillValue(FILL).doubles();
    }
  }

  private static void random(Communicator comm, CheckRun run) {
    for (int n = 0; n < Math.ceilDiv(run.costlyCases(), 2); n++) {
      SparseCase sparseCase = SparseCase.draw(run.random());
      GridSpec spec =
          run.device().isPresent() ? sparseCase.spec().accelerated() : sparseCase.spec();
      try (Grid whole = sparseCase.spec().open(comm.self());
          SparseGrid pores = SparseGrid.open(comm, spec, Mask.of(sparseCase::isActive))) {
        run.device().ifPresent(like -> pores.dense().device().orElseThrow().use(like.mode()));
        compare(run, sparseCase, pores, solveDensely(sparseCase, whole));
      }
    }
  }

  private static void compare(
      CheckRun run, SparseCase sparseCase, SparseGrid pores, DoubleField right) {
    DoubleField f = sparseCase.field(pores.field("f"));
    DoubleField next = sparseCase.field(pores.field("next"));
    pores.forEach((i, j, k) -> start(f, i, j, k));
    Sequence.of(Stencil.of(body(pores::has, f, next))).thenSwap(f, next).repeat(STEPS);

    DoubleField dense = pores.dense().field("dense").components(3).doubles();
    pores.copy(f, dense);
    for (int n = 0; n < 3; n++) {
      int c = n;
      dense
          .owned()
          .forEach(
              (i, j, k) ->
                  run.expect(
                      "(%d, %d, %d, %d) of %s".formatted(i, j, k, c, sparseCase),
                      dense.get(i, j, k, c),
                      right.get(i, j, k, c)));
    }
    var sum = new ExactSum();
    sparseCase.cells.forEach(
        (i, j, k) -> sum.add(sparseCase.isActive(i, j, k) ? j * right.get(i - 1, j, k, 2) : 0));
    run.expect(
        "a stencil's sum on " + sparseCase,
        Stencil.sum((i, j, k) -> j * f.get(i - 1, j, k, 2)).run() + 0.0,
        sum.value() + 0.0);
  }

  /** Inactive cells, and those beyond the walls, hold the fill value. */
  private static DoubleField solveDensely(SparseCase sparseCase, Grid whole) {
    ByteField active = whole.field("active").bytes();
    sparseCase.cells.forEach(
        (i, j, k) -> active.set(i, j, k, (byte) (sparseCase.isActive(i, j, k) ? 1 : 0)));
    HaloExchange.plan(active).exchange();
    DoubleField f = whole.field("f").components(3).doubles();
    DoubleField next = whole.field("next").components(3).doubles();
    for (DoubleField each : List.of(f, next)) {
      IntStream.range(0, 3)
          .forEach(c -> each.allocated().forEach((i, j, k) -> each.set(i, j, k, c, FILL)));
    }
    Mask.OfCell has = (i, j, k) -> active.get(i, j, k) == 1;
    Stencil.Body body = body(has, f, next);
    forEachActive(sparseCase, (i, j, k) -> start(f, i, j, k));
    HaloExchange halo = HaloExchange.plan(f);
    for (int step = 0; step < STEPS; step++) {
      halo.exchange();
      forEachActive(sparseCase, body::at);
      f.swap(next);
    }
    halo.exchange();
    return f;
  }

  private static void forEachActive(SparseCase sparseCase, Box.Visitor visitor) {
    sparseCase.cells.forEach(
        (i, j, k) -> {
          if (sparseCase.isActive(i, j, k)) {
            visitor.visit(i, j, k);
          }
        });
  }

  private static void start(DoubleField f, int i, int j, int k) {
    IntStream.range(0, 3).forEach(c -> f.set(i, j, k, c, 1.0 / (1 + c + i + 3 * j + k * k)));
  }

  /** It bounces back, reads the fill value, counts neighbours, and computes with its indices. */
  private static Stencil.Body body(Mask.OfCell has, DoubleField f, DoubleField next) {
    return (i, j, k) -> {
      next.set(
          i,
          j,
          k,
          0,
          has.isActive(i - 1, j + 1, k) ? f.get(i - 1, j + 1, k, 1) : f.get(i, j, k, 2));
      next.set(i, j, k, 1, f.get(i - 2, j, k - 1, 0) / 3 + (i < 3 ? k : f.get(i + 1, j, k, 2)));
      double open =
          (has.isActive(i, j - 1, k) ? 1 : 0) + (has.isActive(i + 1, j, k) && j != 4 ? 2 : 0);
      next.set(i, j, k, 2, open * f.get(i, j, k, 0) - f.get(i, j - 1, k, 1));
    };
  }
}
