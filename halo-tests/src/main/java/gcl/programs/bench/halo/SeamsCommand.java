package gcl.programs.bench.halo;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Edges;
import gcl.geometry.Halo;
import gcl.geometry.Pivot;
import gcl.grid.BlockGrid;
import gcl.grid.DistributedField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.internal.plan.Blocks;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.Plan;
import gcl.internal.plan.Planner;
import gcl.internal.plan.TileConnectivity;
import gcl.internal.topology.BlockDistribution;
import gcl.internal.topology.CubedSphere;
import gcl.internal.topology.EvenDistribution;
import gcl.internal.topology.Interface;
import gcl.internal.topology.TileCuts;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.programs.AnyGrid;
import gcl.programs.Statistics;
import gcl.programs.StepTimer;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.ResultTable.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * {@code gcl bench seams}: exchanges on global grids, beside periodic ones that move the same
 * bytes.
 */
public final class SeamsCommand extends AbstractCommand {
  private static final double ROUND_SECONDS = 0.02;
  private static final int LEVELS = 40;
  private static final int LINES = 3;
  private static final int PAIRS = 2;
  private static final int PLANNED_RANKS = 1_000_000;
  private static final int PLANNED_CELLS = 12_288;

  /** With the default rounds, the JIT has compiled the planner before half of the plans. */
  private static final long PLANS_IN_A_ROUND = 20;

  private static final Flag CELLS =
      Flag.of("cells", "N", "a tile has N x N cells, and the other grids 4N x 2N").withDefault(96);
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(15);

  /** What a pair of fields is. A vector lies on a C grid. */
  private enum Kind {
    SCALARS,
    VECTORS
  }

  /** Creates the command. */
  public SeamsCommand() {
    super(
        "bench seams",
        "times exchanges across folds, poles and the cubed sphere",
        BenchFlags.RANKS,
        CELLS,
        ROUNDS,
        CommonFlags.JSON);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int n = arguments.count(CELLS, LINES, 1024);
    int rounds = arguments.count(ROUNDS);
    var files = ResultFiles.of(arguments);
    return invocation.onRanks(
        invocation.ranks(BenchFlags.RANKS),
        comm -> {
          ResultTable table = measure(comm, n, rounds);
          if (comm.rank() == 0) {
            double planning = planningMillis(rounds);
            files.publish(
                "Microseconds for an exchange, with -n %d%n%s"
                        .formatted(comm.size(), table.textOfRounds("", "periodic"))
                    + String.format(
                        Locale.ROOT,
                        "Planning one rank's part of a cubed sphere on %,d ranks takes %.1f ms%n",
                        PLANNED_RANKS,
                        planning),
                new Json()
                    .put("exchanges", table.json(row -> row.json("us", "periodic")))
                    .put("planning_ms", planning));
          }
          return ExitStatus.SUCCESS;
        });
  }

  private static ResultTable measure(Communicator comm, int n, int rounds) {
    var table = new ResultTable();
    Halo halo = Halo.of(LINES, LINES, 0);
    GridSpec globe = Grid.of(4 * n, 2 * n, LEVELS).periodic(X).halo(halo).ranks(0, 0, 1);
    // A fold has no ghosts in the south.
    GridSpec northward = globe.halo(halo.with(Y, 0, LINES));
    for (Kind kind : Kind.values()) {
      String name = ", " + kind.name().toLowerCase(Locale.ROOT);
      compare(
          comm,
          rounds,
          table.row("fold" + name),
          kind,
          northward.fold(Pivot.T),
          northward.periodic(Y));
      compare(comm, rounds, table.row("poles" + name), kind, globe.poles(), globe.periodic(Y));
      try (BlockGrid sphere = BlockGrid.cubedSphere(n, LEVELS).halo(halo).open(comm);
          Grid periodic = likeBlocks(sphere, comm).halo(halo).open(comm)) {
        int blocks = comm.allReduce(sphere.blocks().size(), Reduction.MAX);
        compare(
            comm,
            rounds,
            table.row("cubed sphere" + name),
            plan(new AnyGrid.OfBlocks(sphere), kind, PAIRS, Ghosts.FACES),
            plan(new AnyGrid.OfGrid(periodic), kind, blocks * PAIRS, Ghosts.FACES));
      }
    }
    return table;
  }

  /** Describes a periodic grid on which each rank has a box as large as the largest block. */
  private static GridSpec likeBlocks(BlockGrid sphere, Communicator comm) {
    ToIntFunction<Axis> size =
        axis ->
            comm.allReduce(
                sphere.blocks().stream()
                    .mapToInt(block -> block.owned().size(axis))
                    .max()
                    .orElse(0),
                Reduction.MAX);
    return Grid.of(size.applyAsInt(X), comm.size() * size.applyAsInt(Y), LEVELS)
        .periodic(X, Y)
        .ranks(1, 0, 1);
  }

  private static void compare(
      Communicator comm, int rounds, Row row, Kind kind, GridSpec withSeams, GridSpec periodic) {
    try (AnyGrid ours = new AnyGrid.OfGrid(withSeams.open(comm));
        AnyGrid peer = new AnyGrid.OfGrid(periodic.open(comm))) {
      compare(
          comm,
          rounds,
          row,
          plan(ours, kind, PAIRS, Ghosts.ALL),
          plan(peer, kind, PAIRS, Ghosts.ALL));
    }
  }

  private static void compare(
      Communicator comm, int rounds, Row row, HaloExchange ours, HaloExchange peer) {
    var timer = new StepTimer(comm);
    for (HaloExchange exchange : List.of(ours, peer)) {
      timer.warmBatchedMicros(exchange::exchange, rounds * ROUND_SECONDS);
    }
    for (int round = 0; round < rounds; round++) {
      row.add(
          timer.batchedMicros(ours::exchange, ROUND_SECONDS),
          timer.batchedMicros(peer::exchange, ROUND_SECONDS));
    }
  }

  private static HaloExchange plan(AnyGrid grid, Kind kind, int pairs, Ghosts ghosts) {
    List<DistributedField> fields = new ArrayList<>();
    for (int n = 0; n < pairs; n++) {
      List<DistributedField> pair =
          Stream.of(X, Y)
              .map(
                  axis ->
                      grid.field(
                          "along " + axis,
                          spec ->
                              (kind == Kind.VECTORS ? spec.staggered(axis).vector(axis) : spec)
                                  .doubles()))
              .toList();
      if (kind == Kind.VECTORS) {
        grid.partners(pair);
      }
      fields.addAll(pair);
    }
    return HaloExchange.plan(ghosts, fields.toArray(DistributedField[]::new));
  }

  /**
   * Returns the median time to deal the blocks and plan a scalar's ghosts, on a corner of the cube.
   */
  private static double planningMillis(int rounds) {
    List<Axis> axes = List.of(X, Y, Z);
    Box tile = Box.of(PLANNED_CELLS, PLANNED_CELLS, LEVELS);
    Halo halo = Halo.of(LINES, LINES, 0);
    LongSupplier planning =
        StepTimer.timed(
            () -> {
              List<Box> tiles = Collections.nCopies(CubedSphere.TILES, tile);
              BlockDistribution distribution =
                  EvenDistribution.of(
                      new TileCuts(tiles, List.of(0, 0, 1), halo, Edges.OPEN), PLANNED_RANKS);
              var seams =
                  new TileConnectivity(
                      tiles, Interface.fromBothSides(CubedSphere.interfaces(tile, axes)));
              var blocks =
                  new Blocks.OfTiles(distribution, seams, 0, distribution.partsOf(0).size());
              var _ =
                  Planner.halo(
                      blocks,
                      List.of(new GhostSpec(axes, halo, true, GhostSpec.EVERYWHERE)),
                      Plan.Sources.OWN);
            });
    return Statistics.of(
            DoubleStream.generate(() -> (double) planning.getAsLong() / 1e6)
                .limit(PLANS_IN_A_ROUND * rounds)
                .toArray())
        .median();
  }
}
