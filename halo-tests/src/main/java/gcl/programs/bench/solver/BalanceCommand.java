package gcl.programs.bench.solver;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.global.Global;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.Weights;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.programs.StepTimer;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.ResultTable.Row;

/** {@code gcl bench balance}: a solver with uneven work, split by weights and split evenly. */
public final class BalanceCommand extends AbstractCommand {
  private static final Flag CELLS = BenchFlags.CELLS.withDefault(64);
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(15);
  private static final int STEPS = 3;

  /** Creates the command. */
  public BalanceCommand() {
    super(
        "bench balance",
        "times a solver with uneven work on a weighted split and an even one",
        BenchFlags.RANKS,
        CELLS,
        ROUNDS,
        CommonFlags.JSON);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int size = arguments.count(CELLS);
    int rounds = arguments.count(ROUNDS);
    var files = ResultFiles.of(arguments);
    return invocation.onRanks(
        invocation.ranks(BenchFlags.RANKS), comm -> compare(comm, size, rounds, files));
  }

  private static ExitStatus compare(Communicator comm, int size, int rounds, ResultFiles files) {
    GridSpec spec = Grid.of(size, size, size).periodic(X, Y, Z).halo(1).ranks(1, 1, 0);
    try (Grid even = spec.open(comm);
        Grid weighted = spec.weights(Weights.of((_, _, k) -> substeps(k, size))).open(comm)) {
      var onEven = new Reaction(even, size);
      var onWeighted = new Reaction(weighted, size);
      var timer = new StepTimer(comm);
      var table = new ResultTable();
      Row row = table.row("step");
      onWeighted.step(); // for the JIT
      onEven.step();
      for (int round = 0; round < rounds; round++) {
        row.add(
            1e6 * timer.batchSeconds(onWeighted::step, STEPS) / STEPS,
            1e6 * timer.batchSeconds(onEven::step, STEPS) / STEPS);
      }
      boolean isRight = Double.compare(Global.sum(onEven.u), Global.sum(onWeighted.u)) == 0;
      if (comm.rank() == 0 && isRight) {
        System.out.printf("Microseconds for %d^3 cells, with -n %d%n", size, comm.size());
        files.publish(
            table.textOfRounds("", "even split"), row.json("us", "even").put("cells", size));
      } else if (comm.rank() == 0) {
        System.err.println("gcl: the two splits give different sums");
      }
      return isRight ? ExitStatus.SUCCESS : ExitStatus.WRONG_RESULT;
    }
  }

  /** The lower half has nine tenths of the work. */
  private static int substeps(int k, int size) {
    return k < size / 2 ? 9 : 1;
  }

  /** Diffusion along z, and a reaction that is stiffer in the lower half. */
  private static final class Reaction {
    private final int size;
    private final DoubleField u;
    private final DoubleField next;
    private final HaloExchange halo;

    Reaction(Grid grid, int size) {
      this.size = size;
      u = grid.doubles("u");
      next = grid.doubles("next");
      halo = HaloExchange.plan(Ghosts.FACES, u);
      u.owned().forEach((i, j, k) -> u.set(i, j, k, 1.0 / (2 + i + j + k)));
    }

    void step() {
      halo.exchange();
      u.owned().forEach(this::update);
      u.swap(next);
    }

    private void update(int i, int j, int k) {
      double value = (u.get(i, j, k - 1) + 2 * u.get(i, j, k) + u.get(i, j, k + 1)) / 4;
      for (int n = substeps(k, size); n > 0; n--) {
        value += 0.01 * Math.exp(-1 / (1 + value)) * Math.log(1 / value);
      }
      next.set(i, j, k, value);
    }
  }
}
