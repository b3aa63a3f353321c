package gcl.programs.bench.halo;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.geometry.Decomposition;
import gcl.grid.Grid;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.Planner;
import gcl.internal.topology.ReductionTree;
import java.util.Arrays;
import java.util.List;

/**
 * A job on the cosmo workload's fields, priced from a rank's real plan and the library's real tree.
 * Times are in microseconds.
 */
final class ModelledJob {
  /**
   * A cluster whose hosts are filled in turn. Rates are in bytes or values for each microsecond.
   *
   * @param bandwidth one rank's share of its host's network
   * @param disk that of the whole file system
   */
  record Machine(
      int ranksPerHost,
      double latency,
      double hostLatency,
      double bandwidth,
      double copy,
      double update,
      double disk) {}

  static final Workload COSMO = Workload.STANDARD.getFirst();
  private static final int CELL_BYTES = COSMO.fields() * Double.BYTES;

  /** The two hashes by which each rank tells all others of its host. */
  private static final int BYTES_OF_A_HOST = 2 * Long.BYTES;

  private final Machine machine;
  private final Decomposition grid;
  private final int ranks;

  /** The first rank of a host in the middle, whose neighbours are the most remote. */
  private final int rank;

  private final List<PeerCopies> peers;

  ModelledJob(int nx, int ny, int side, Machine machine) {
    this.machine = machine;
    ranks = side * side;
    grid = Grid.of(nx, ny, COSMO.owned().z1()).periodic(X, Y).ranks(side, side, 1).decompose(ranks);
    int middle = grid.processGrid().rank(side / 2, side / 2, 0);
    rank = middle - middle % machine.ranksPerHost;
    var ghosts = new GhostSpec(grid.axes(), COSMO.halo(), true, GhostSpec.EVERYWHERE);
    peers = Planner.halo(grid, rank, List.of(ghosts)).remote();
  }

  int ranks() {
    return ranks;
  }

  int messages() {
    return peers.size();
  }

  long bytes() {
    return peers.stream().mapToLong(ModelledJob::bytesTo).sum();
  }

  double work() {
    return (double) grid.owned(rank).cells() * COSMO.fields() / machine.update;
  }

  double exchange() {
    return packing() + transfer();
  }

  /** Returns the time of a step that computes its interior while the messages are on their way. */
  double overlappedStep() {
    double interior =
        (double) grid.interior(rank, COSMO.halo()).cells() * COSMO.fields() / machine.update;
    return work() + packing() + Math.max(0, transfer() - interior);
  }

  /** Returns the time of a reduction of one number: up a host's tree, among leaders, and down. */
  double reduction() {
    ReductionTree.Node node = ReductionTree.onHosts(ranks, this::hostOf).node(0);
    return 2 * latencyFromFirst(node.children()) + latencyFromFirst(node.partners());
  }

  /** Returns the library's share of starting, which takes so many reductions. */
  double start(double reductions) {
    int levels = ReductionTree.rooted(ranks).node(0).children().length;
    // One rank of a host passes that table on, so it has the host's whole port.
    double hosts =
        2.0 * levels * ranks * BYTES_OF_A_HOST / (machine.bandwidth * machine.ranksPerHost);
    return reductions * reduction() + hosts;
  }

  /** Returns the time to save all fields, each of which takes so many reductions. */
  double checkpoint(double reductions) {
    double bytes = (double) grid.owned(rank).cells() * CELL_BYTES;
    double toWriters = bytes / machine.copy + bytes / machine.bandwidth;
    return COSMO.fields() * reductions * reduction()
        + Math.max(toWriters, bytes * ranks / machine.disk);
  }

  private double packing() {
    return 2 * (double) bytes() / machine.copy;
  }

  /** A neighbour on the same host reads the packed bytes where they lie. */
  private double transfer() {
    return peers.stream()
        .mapToDouble(
            peer ->
                hostOf(peer.peer()) == hostOf(rank)
                    ? machine.hostLatency
                    : machine.latency + (double) bytesTo(peer) / machine.bandwidth)
        .sum();
  }

  private double latencyFromFirst(int[] others) {
    return Arrays.stream(others)
        .mapToDouble(other -> hostOf(other) == 0 ? machine.hostLatency : machine.latency)
        .sum();
  }

  private int hostOf(int any) {
    return any / machine.ranksPerHost;
  }

  private static long bytesTo(PeerCopies peer) {
    return CELL_BYTES * peer.outgoing().stream().mapToLong(copy -> copy.from().cells()).sum();
  }
}
