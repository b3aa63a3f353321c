package gcl.programs.check;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.comm.Communicator;
import gcl.geometry.Box;
import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.Boundary;
import gcl.grid.DistributedField;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.programs.AnyGrid;
import gcl.stencil.BlockStencil;
import gcl.stencil.Sequence;
import gcl.stencil.Stencil;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A solver on a masked, weighted and rebalanced grid gives the bits of a dense run on one rank. */
final class MaskChecks {
  static final List<Check> ALL = List.of(new Check("halo.masks", MaskChecks::random));

  private static final int STEPS = 2;
  private static final double FILL = -7777;

  private MaskChecks() {}

  private static void random(Communicator comm, CheckRun run) {
    for (int n = 0; n < Math.ceilDiv(run.costlyCases(), 2); n++) {
      MaskedCase masked = MaskedCase.draw(run.random());
      try (AnyGrid whole = masked.openDense(comm.self());
          AnyGrid first = masked.open(comm, run.device().isPresent());
          AnyGrid second = first.rebalanced(masked.laterWeights(first))) {
        run.device().ifPresent(like -> first.device().orElseThrow().use(like.mode()));
        var dense = new Solver(whole, masked);
        var before = new Solver(first, masked);
        var after = new Solver(second, masked);
        Stream.of(dense, before).forEach(Solver::start);
        Stream.of(dense, before).forEach(Solver::advance);
        compare(run, before, dense, "");
        first.copyFieldsTo(second);
        Stream.of(dense, after).forEach(Solver::advance);
        compare(run, after, dense, " after rebalancing");
      }
    }
  }

  /** Compares the active cells, and then the ghosts. */
  private static void compare(CheckRun run, Solver solver, Solver dense, String when) {
    String what = " of " + solver.masked + when;
    run.expect("the sum over the active cells" + what, solver.mass(), dense.mass());
    Stream.of(solver, dense).forEach(each -> HaloExchange.plan(each.q).exchange());
    for (Grid block : solver.grid.blocks()) {
      DoubleField q = on(solver.q, block);
      DoubleField right = on(dense.q, dense.grid.blocks().get(block.tile()));
      Box cells = q.owned().isEmpty() ? q.owned() : q.allocated();
      cells.forEach(
          (i, j, k) -> {
            // Far from the active cells, it depends on the cuts whether a cell is kept.
            boolean isInactive = right.get(i, j, k) < 0;
            if (!(isInactive && q.get(i, j, k) == FILL)) {
              run.expect(
                  "the cell (%d, %d, %d)%s".formatted(i, j, k, what),
                  q.get(i, j, k),
                  right.get(i, j, k));
            }
          });
    }
  }

  private static DoubleField on(DistributedField field, Grid block) {
    return (DoubleField) (field instanceof BlockField<?> parts ? parts.on(block) : field);
  }

  /**
   * Active cells stay positive. The others keep their negative start values, which the active ones
   * beside them read.
   */
  private static final class Solver {
    private final AnyGrid grid;
    private final MaskedCase masked;
    private final DistributedField q;
    private final DistributedField next;
    private final DistributedField faces;

    Solver(AnyGrid grid, MaskedCase masked) {
      this.grid = grid;
      this.masked = masked;
      Function<FieldSpec, GridField> cells =
          spec -> spec.boundary(Boundary.even()).fillValue(FILL).doubles();
      q = grid.field("q", cells);
      next = grid.field("next", cells);
      faces =
          grid.field(
              "faces",
              spec ->
                  (masked.isCube() ? spec.staggered(X, Y) : spec.staggered(X).vector(X))
                      .fillValue(Double.NaN)
                      .doubles());
    }

    void start() {
      for (Grid block : grid.blocks()) {
        DoubleField cells = on(q, block);
        DoubleField sides = on(faces, block);
        IntBinaryOperator number = (i, j) -> 3 + block.tile() + 7 * i + j * j;
        cells
            .owned()
            .forEach(
                (i, j, k) ->
                    cells.set(
                        i,
                        j,
                        k,
                        (masked.isActive(block.tile(), i, j, k) ? 1.0 : -1.0)
                            / (number.applyAsInt(i, j) + k)));
        sides.owned().forEach((i, j, k) -> sides.set(i, j, k, number.applyAsInt(j, i)));
      }
    }

    void advance() {
      Runnable step =
          switch (grid) {
            case AnyGrid.OfGrid(Grid one) ->
                Sequence.of(Stencil.of(body(one))).thenSwap(on(q, one), on(next, one))::run;
            case AnyGrid.OfBlocks(BlockGrid blocks) -> {
              BlockStencil stencil = Stencil.of(blocks, this::body);
              yield () -> {
                stencil.run();
                swap((BlockField<?>) q, (BlockField<?>) next);
              };
            }
          };
      IntStream.range(0, STEPS).forEach(_ -> step.run());
    }

    double mass() {
      Function<Grid, Stencil.Expression> active =
          block -> {
            DoubleField cells = on(q, block);
            return (i, j, k) -> Math.max(cells.get(i, j, k), 0);
          };
      return switch (grid) {
        case AnyGrid.OfGrid(Grid one) -> Stencil.sum(active.apply(one)).run();
        case AnyGrid.OfBlocks(BlockGrid blocks) -> Stencil.sum(blocks, active).run();
      };
    }

    @SuppressWarnings("unchecked") // both are fields of doubles
    private static <F extends GridField> void swap(BlockField<F> one, BlockField<?> other) {
      one.swap((BlockField<F>) other);
    }

    private Stencil.Body body(Grid block) {
      DoubleField from = on(q, block);
      DoubleField to = on(next, block);
      DoubleField sides = on(faces, block);
      int h = masked.halo();
      return (i, j, k) -> {
        double around =
            from.get(i - h, j + h, k) + 2 * from.get(i + h, j - 1, k) + 3 * from.get(i, j - h, k);
        double flow = sides.get(i + 1, j, k) + sides.get(i - h, j + h, k) / 64;
        double own = from.get(i, j, k);
        to.set(i, j, k, own > 0 ? own / 2 + Math.abs(around + flow / 1024) : own);
      };
    }
  }
}
