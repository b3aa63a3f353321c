package gcl.programs.bench.halo;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.memory.ScalarType;
import gcl.programs.StepTimer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** A workload's fields on one rank, on which exchanges are timed and checked. All is collective. */
final class WorkloadFields implements AutoCloseable {
  private final Communicator comm;
  private final Grid grid;
  private final List<GridField[]> handlers = new ArrayList<>();
  private final List<FieldCells> cells = new ArrayList<>();
  private int checks;

  WorkloadFields(Workload workload, Communicator comm) {
    this.comm = comm;
    grid = workload.grid().open(comm);
    for (int handler = 0; handler < workload.handlers(); handler++) {
      var fields = new GridField[workload.fields()];
      for (int n = 0; n < fields.length; n++) {
        fields[n] = field(workload, "f" + cells.size());
        cells.add(new FieldCells(workload, fields[n].layout(), fields[n].segment(), cells.size()));
      }
      handlers.add(fields);
    }
  }

  /** Plans one exchange for each handler. */
  List<HaloExchange> plan() {
    return handlers.stream().map(HaloExchange::plan).toList();
  }

  /** Returns the wrong cells on all ranks after one step on fresh values. */
  long countWrong(LongSupplier step) {
    int salt = ++checks;
    cells.forEach(field -> field.fill(salt));
    var _ = step.getAsLong();
    return comm.allReduce(
        cells.stream().mapToLong(field -> field.countWrong(salt)).sum(), Reduction.SUM);
  }

  /**
   * Runs steps for about {@code seconds}, and returns the median of the slowest rank's
   * microseconds. Before each step, untimed, every rank rewrites the cells that it sends and passes
   * a barrier.
   *
   * @param step returns the nanoseconds that count
   */
  double time(LongSupplier step, double seconds) {
    return new StepTimer(comm, () -> cells.forEach(FieldCells::rewriteRim))
        .stepMicros(step, seconds);
  }

  @Override
  public void close() {
    grid.close();
  }

  private GridField field(Workload workload, String name) {
    FieldSpec spec = grid.field(name).axes(workload.order().toArray(Axis[]::new));
    boolean floats = workload.type() == ScalarType.FLOAT;
    if (workload.arrays()) {
      int length = Math.toIntExact(spec.layout().length());
      spec = floats ? spec.in(new float[length]) : spec.in(new double[length]);
    }
    return floats ? spec.floats() : spec.doubles();
  }
}
