package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.global.CellValue;
import gcl.global.ExactSum;
import gcl.global.Global;
import gcl.global.Redistribution;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.memory.ScalarType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** Calls on a whole field, whose results do not depend on its decomposition or layout. */
final class GlobalChecks {
  static final List<Check> ALL =
      List.of(
          new Check("global.reductions", GlobalChecks::reductions),
          new Check("global.exact-sum", GlobalChecks::exactSum),
          new Check("global.redistribute", GlobalChecks::redistribute),
          new Check("global.gather-scatter", GlobalChecks::gatherAndScatter));

  /** A short check, of fewer cases than this, leaves out the large one. */
  private static final int CASES_FOR_LARGE = 5;

  private GlobalChecks() {}

  /** Runs {@code body} on one large case and a few small ones, each a field on two grids. */
  static void onLargeAndSmall(
      Communicator comm, CheckRun run, BiConsumer<FieldOracle, FieldOracle> body) {
    if (run.cases() >= CASES_FOR_LARGE) {
      onTwoGrids(HaloCases.megabytes(comm.size()), comm, run, body);
    }
    onSmall(comm, run, body);
  }

  private static void onSmall(
      Communicator comm, CheckRun run, BiConsumer<FieldOracle, FieldOracle> body) {
    for (int n = run.costlyCases(); n > 0; n--) {
      onTwoGrids(HaloCases.drawSmall(run.random(), comm.size()), comm, run, body);
    }
  }

  private static void onTwoGrids(
      HaloCase spec, Communicator comm, CheckRun run, BiConsumer<FieldOracle, FieldOracle> body) {
    HaloCase from = HaloCases.rearrange(spec, run.random(), comm.size());
    HaloCase to = HaloCases.rearrange(spec, run.random(), comm.size());
    try (Arena arena = Arena.ofConfined();
        Grid one = from.grid().open(comm);
        Grid other = to.grid().open(comm)) {
      var factory = new FieldFactory(arena, run.device());
      body.accept(
          FieldOracle.ofNumbers(from, one, factory), FieldOracle.ofNumbers(to, other, factory));
    }
  }

  private static void reductions(Communicator comm, CheckRun run) {
    onSmall(comm, run, (one, other) -> List.of(one, other).forEach(each -> reduce(each, run)));
  }

  private static void reduce(FieldOracle oracle, CheckRun run) {
    oracle.fill(0);
    GridField u = oracle.field();
    List<CellValue> cells = oracle.wholeField(0);
    BigDecimal squares = sum(cells, x -> x.multiply(x));
    double norm2 = squares.sqrt(MathContext.DECIMAL128).doubleValue();
    run.expect("the sum of " + u, Global.sum(u), sum(cells, x -> x).doubleValue());
    run.expect("the dot product of " + u, Global.dot(u, u), squares.doubleValue());
    run.expect("norm1 of " + u, Global.norm1(u), sum(cells, BigDecimal::abs).doubleValue());
    run.expect("norm2 of " + u, Global.norm2(u), norm2);
    // Of equal values the first counts, both here and in the library.
    CellValue min = cells.stream().reduce((a, b) -> b.value() < a.value() ? b : a).orElseThrow();
    CellValue max = cells.stream().reduce((a, b) -> b.value() > a.value() ? b : a).orElseThrow();
    run.expect("the minimum of " + u, Global.min(u), min);
    run.expect("the maximum of " + u, Global.max(u), max);
    run.expect("normMax of " + u, Global.normMax(u), Math.max(Math.abs(min.value()), max.value()));
  }

  private static BigDecimal sum(List<CellValue> cells, UnaryOperator<BigDecimal> term) {
    return cells.stream()
        .map(cell -> term.apply(new BigDecimal(cell.value())))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** Each huge term cancels one of another rank, so any rounding on the way loses the small one. */
  private static void exactSum(Communicator comm, CheckRun run) {
    var terms = new ExactSum();
    run.repeat(
        () -> {
          double[] huge = run.random().doubles(comm.size(), 1e200, 1e300).toArray();
          double small = Math.scalb(run.random().nextDouble(), -run.random().nextInt(1000));
          terms.clear();
          terms.add(huge[comm.rank()]);
          terms.add(small);
          terms.add(-huge[Ring.next(comm)]);
          run.expect("the sum", Global.sum(comm, terms), small * comm.size());
        });
  }

  private static void redistribute(Communicator comm, CheckRun run) {
    onLargeAndSmall(
        comm,
        run,
        (from, to) -> {
          to.poison();
          try (Redistribution plan = Redistribution.plan(from.field(), to.field())) {
            for (int step = 1; step <= 2; step++) {
              from.fill(step);
              plan.run();
              to.verify(step, run);
            }
          }
        });
  }

  private static void gatherAndScatter(Communicator comm, CheckRun run) {
    onSmall(
        comm,
        run,
        (from, to) -> {
          int root = run.random().nextInt(comm.size());
          ScalarType type = from.field().type();
          List<CellValue> cells = comm.rank() == root ? from.wholeField(1) : List.of();
          byte[] whole = new byte[cells.size() * type.bytes()];
          for (int n = 0; n < cells.size(); n++) {
            FieldBytes.store(type, whole, n * type.bytes(), cells.get(n).value());
          }
          byte[] gathered = new byte[whole.length];
          from.fill(1);
          Global.gather(root, from.field(), Span.of(MemorySegment.ofArray(gathered), type));
          run.expect("the gathered bytes of " + from.field(), gathered, whole);
          to.poison();
          Global.scatter(root, Span.of(MemorySegment.ofArray(whole), type), to.field());
          to.verify(1, run);
        });
  }
}
