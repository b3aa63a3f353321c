package gcl.programs.bench.scale;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.comm.Communicator;
import gcl.global.Global;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.Mesh;
import gcl.halo.HaloExchange;
import gcl.internal.job.CountedRank;
import gcl.internal.settings.Settings;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.launch.start.ScratchFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** One rank of a small solver on threads, which notes what each phase of its job costs it. */
public final class CountedSolver {
  /** The parts of the job, in order. */
  public enum Phase {
    /** Joins the job, and passes a barrier. */
    START,
    /** Opens a grid of two axes, and plans an exchange. */
    PLAN,
    /** Does the same for a ring-shaped mesh. */
    MESH,
    /** Ten exchanges on the grid, each followed by a sum. */
    STEPS,
    CHECKPOINT,
    /** Closes everything, and leaves the job. */
    END;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * What one rank has spent.
   *
   * @param peers the ranks that it has sent to, in this phase or an earlier one
   */
  public record Cost(long messages, long bytes, int peers, long cpuNanos) {}

  private static final int STEPS = 10;
  private static final int CELLS_OF_AN_EDGE = 8;

  private final CountedRank rank;
  private final Map<Phase, Cost> costs = new EnumMap<>(Phase.class);
  private Cost before = new Cost(0, 0, 0, 0);

  private CountedSolver(CountedRank rank) {
    this.rank = rank;
  }

  /** Runs the solver, and returns the costs of all ranks, in no order. */
  public static Map<Phase, List<Cost>> run(int ranks, Settings settings) {
    Queue<CountedSolver> all = new ConcurrentLinkedQueue<>();
    try (var folder =
        new ScratchFolder(Path.of(System.getProperty("java.io.tmpdir")), "gcl-scale")) {
      CountedRank.start(
          ranks,
          settings,
          rank -> {
            var solver = new CountedSolver(rank);
            rank.run(comm -> solver.solve(comm, folder.path().resolve("state.nc")));
            solver.end(Phase.END);
            all.add(solver);
          });
    } catch (IOException e) {
      throw new UncheckedIOException("cannot make a folder for the checkpoint", e);
    }
    Map<Phase, List<Cost>> costs = new EnumMap<>(Phase.class);
    Stream.of(Phase.values())
        .forEach(
            phase ->
                costs.put(
                    phase,
                    all.stream()
                        .map(each -> Objects.requireNonNull(each.costs.get(phase)))
                        .toList()));
    return costs;
  }

  private void solve(Communicator comm, Path checkpoint) {
    comm.barrier();
    end(Phase.START);
    int edge = CELLS_OF_AN_EDGE * (int) Math.ceil(Math.sqrt(comm.size()));
    try (Grid grid = Grid.of(edge, edge).periodic(X, Y).halo(1).open(comm)) {
      DoubleField u = grid.doubles("u");
      HaloExchange halo = HaloExchange.plan(u);
      end(Phase.PLAN);
      long[] next = {(comm.rank() + 1L) % comm.size()};
      try (Mesh ring = Mesh.open(comm, new long[] {comm.rank()}, next)) {
        HaloExchange.plan(ring.doubles("v"));
        end(Phase.MESH);
        for (int step = 0; step < STEPS; step++) {
          halo.exchange();
          u.set(u.owned().x0(), u.owned().y0(), Global.sum(u) + 1);
        }
        end(Phase.STEPS);
        Checkpoint.write(checkpoint, Metadata.NONE, u);
        end(Phase.CHECKPOINT);
      }
    }
  }

  private void end(Phase phase) {
    CountedRank.Sent sent = rank.sent();
    long cpu = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    costs.put(
        phase,
        new Cost(
            sent.messages() - before.messages,
            sent.bytes() - before.bytes,
            sent.peers(),
            cpu - before.cpuNanos));
    before = new Cost(sent.messages(), sent.bytes(), sent.peers(), cpu);
  }
}
