package gcl.programs.bench.stencil;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.programs.StepTimer;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import gcl.stencil.Sequence;
import gcl.stencil.Stencil;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code gcl bench tracers}: what its exchanges add to hdiff on the fields of the workload cosmo-x.
 */
public final class TracersCommand extends AbstractCommand {
  private static final Box OWNED = Box.of(64, 112, 60);
  private static final Flag FIELDS = Flag.of("fields", "N", "the tracers").withDefault(50);
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(31);

  /** Creates the command. */
  public TracersCommand() {
    super(
        "bench tracers",
        "times the diffusion of many fields with and without its exchanges",
        BenchFlags.RANKS,
        FIELDS,
        ROUNDS,
        CommonFlags.JSON);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int fields = arguments.count(FIELDS);
    int rounds = arguments.count(ROUNDS);
    var files = ResultFiles.of(arguments);
    return invocation.onRanks(
        invocation.ranks(BenchFlags.RANKS),
        comm -> {
          ResultTable table = time(comm, fields, rounds);
          if (comm.rank() == 0) {
            files.publish(
                "Milliseconds to diffuse %d fields, with -n %d on %s%n"
                        .formatted(fields, comm.size(), comm.transport())
                    + table.textOfRounds("", "no exchange"),
                new Json().put("operations", table.json(row -> row.json("ms", "alone"))));
          }
          return ExitStatus.SUCCESS;
        });
  }

  private static ResultTable time(Communicator comm, int fields, int rounds) {
    comm.spreadOverCores();
    try (Grid grid =
        Grid.of(OWNED.size(Axis.X) * comm.size(), OWNED.size(Axis.Y), OWNED.size(Axis.Z))
            .periodic(Axis.X, Axis.Y)
            .halo(Halo.of(3, 3, 0))
            .ranks(comm.size(), 1, 1)
            .open(comm)) {
      var tracers = new Tracers(grid, fields);
      var timer = new StepTimer(comm);
      var table = new ResultTable();
      for (int round = -2; round < rounds; round++) { // the first are for the JIT
        double sequence = timer.batchSeconds(tracers.sequence::run, 1);
        double alone = timer.batchSeconds(tracers::stepWithoutExchanges, 1);
        double single = timer.batchSeconds(tracers::stepOneByOne, 1);
        if (round >= 0) {
          table.row("as a sequence").add(sequence * 1e3, alone * 1e3);
          table.row("step by step").add(single * 1e3, alone * 1e3);
        }
      }
      return table;
    }
  }

  /** Fields that are diffused in turn, each into the same spare one. */
  private static final class Tracers {
    final Sequence sequence;
    private final DoubleField next;
    private final List<DoubleField> fields = new ArrayList<>();
    private final List<Stencil> stencils = new ArrayList<>();

    Tracers(Grid grid, int count) {
      next = grid.doubles("next");
      DoubleField coefficient = grid.doubles("coefficient");
      grid.owned().forEach((i, j, k) -> coefficient.set(i, j, k, 0.025));
      for (int n = 0; n < count; n++) {
        DoubleField u = grid.doubles("tracer " + n);
        grid.owned().forEach((i, j, k) -> u.set(i, j, k, 1 + (7 * i + 13 * j + k) % 17));
        fields.add(u);
        stencils.add(Stencil.of(HdiffKernel.body(u, coefficient, next)));
      }
      Sequence all = Sequence.of(stencils.getFirst()).thenSwap(fields.getFirst(), next);
      for (int n = 1; n < count; n++) {
        all = all.then(stencils.get(n)).thenSwap(fields.get(n), next);
      }
      sequence = all;
      sequence.warmUp();
    }

    void stepOneByOne() {
      for (int n = 0; n < fields.size(); n++) {
        stencils.get(n).run();
        fields.get(n).swap(next);
      }
    }

    /** Reads whatever the ghosts hold, which takes as long as the right values would. */
    void stepWithoutExchanges() {
      for (int n = 0; n < fields.size(); n++) {
        stencils.get(n).run(next.owned());
        fields.get(n).swap(next);
      }
    }
  }
}
