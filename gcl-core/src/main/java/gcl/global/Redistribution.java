package gcl.global;

import gcl.comm.Communicator;
import gcl.grid.BlockGrid;
import gcl.grid.DistributedField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.internal.exchange.Exchange;
import gcl.internal.exchange.ExchangePlan;
import gcl.internal.exchange.ExchangePlan.Kind;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.field.Replicas;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.spi.RankLock;
import gcl.internal.tile.FieldTile;
import java.util.List;
import java.util.Optional;

/**
 * Copies a field to one that is decomposed differently: to or from one rank, from pencils to
 * pencils, or onto fewer ranks. Plan it once; a run then allocates nothing.
 *
 * <p>For {@link #plan} the two grids share a communicator, and either may leave ranks empty, as
 * those from {@link Grids} do. {@link #among} couples others. The fields have the same points, type
 * and components. They may differ in axis order, halo, padding and kind of host memory, and must
 * not overlap in memory. Both lie on the host, or both on one device. Owned points are copied, and
 * ghosts stay as they are. Where the fields lack an axis, the source's copies along it are refused
 * if they differ, and all copies of the target are filled. Points that the source lacks because of
 * a mask arrive as its fill value.
 *
 * <p>It runs as a {@link gcl.halo.HaloExchange} does, with the same routes, modes and contract. All
 * ranks use the same form: {@link #run}, or {@link #begin} and {@link #end}. Between those two the
 * source may be read but not written, and the target is off limits. A source on a device may be
 * read by kernels, but not downloaded.
 *
 * <p>Closing either grid closes the redistribution.
 */
public final class Redistribution implements AutoCloseable {
  /** The parts of the fields that it was planned with. */
  private final List<FieldStorage> sources;

  private final List<FieldStorage> targets;
  private final Exchange exchange;
  private final boolean hasReplicas;

  Redistribution(List<FieldStorage> sources, List<FieldStorage> targets, ExchangePlan plan) {
    this.sources = sources;
    this.targets = targets;
    exchange = new Exchange(plan);
    hasReplicas = !sources.isEmpty() && new Replicas(sources.getFirst()).exist();
  }

  /**
   * Plans the copy, and copies nothing yet. Collective: if the ranks disagree, it fails on all of
   * them with both values.
   */
  public static Redistribution plan(DistributedField from, DistributedField to) {
    return plan(FieldTile.allOf(from), FieldTile.allOf(to), Kind.REDISTRIBUTION);
  }

  /**
   * Starts describing a copy between boxes of two fields, as for a nest, or between fields on
   * different communicators, as for coupled models.
   *
   * @param comm has the ranks of both fields, and no others
   */
  public static RedistributionSpec among(Communicator comm) {
    return new RedistributionSpec(GroupCommunicator.of(comm), Optional.empty(), Optional.empty());
  }

  /**
   * Copies every open field of a grid to the field of the same name on another, such as a {@link
   * Grid#rebalanced rebalanced} one. Collective.
   *
   * @throws IllegalArgumentException before any field is changed, if one has no like field there
   */
  public static void copyFields(Grid from, Grid to) {
    FieldPairs.copy(from.communicator(), GridAccess.fields(from), GridAccess.fields(to));
  }

  /** Is {@link #copyFields(Grid, Grid)} for grids of blocks. */
  public static void copyFields(BlockGrid from, BlockGrid to) {
    FieldPairs.copy(from.communicator(), GridAccess.fields(from), GridAccess.fields(to));
  }

  /** Copies some tiles of one field to as many of another, once. Collective. */
  static void copy(List<FieldTile> from, List<FieldTile> to) {
    try (Redistribution once = plan(from, to, Kind.SINGLE_COPY)) {
      once.run();
    }
  }

  private static Redistribution plan(List<FieldTile> from, List<FieldTile> to, Kind kind) {
    return GridAccess.communicator(from.getFirst().field())
        .collective(
            "Redistribution.plan",
            () ->
                new Redistribution(
                    from.getFirst().storage(),
                    to.getFirst().storage(),
                    RedistributionPlanning.agree(from, to, kind)));
  }

  /** Copies between the fields that this was planned with. Collective. */
  public void run() {
    try (RankLock _ = exchange.enterIdle()) {
      bind(sources, targets);
      exchange.run();
    }
  }

  /**
   * Copies between other fields, of the planned ones' grids, shapes and kinds of memory.
   * Collective. When it returns, no other rank is reading or writing them.
   */
  public void run(DistributedField source, DistributedField target) {
    try (RankLock _ = exchange.enterIdle()) {
      bind(source, target);
      exchange.run();
    }
  }

  /**
   * Starts {@link #run()} and returns. It waits for other ranks only if the source has copies to
   * compare.
   */
  public void begin() {
    try (RankLock _ = exchange.enterIdle()) {
      bind(sources, targets);
      exchange.begin();
    }
  }

  /** Starts {@link #run(DistributedField, DistributedField)}, as {@link #begin()} does. */
  public void begin(DistributedField source, DistributedField target) {
    try (RankLock _ = exchange.enterIdle()) {
      bind(source, target);
      exchange.begin();
    }
  }

  /**
   * Advances the copy as far as it goes without waiting, and returns whether {@link #end} would now
   * return at once. It does not replace {@code end}.
   */
  public boolean test() {
    return exchange.test();
  }

  /** Completes the copy that {@link #begin} started. */
  public void end() {
    exchange.end();
  }

  /**
   * Frees the buffers before the grids close, with no wait for other ranks.
   *
   * @throws IllegalStateException if the copy has begun and not ended
   */
  @Override
  public void close() {
    exchange.close();
  }

  @Override
  public String toString() {
    return exchange.toString();
  }

  private void bind(DistributedField source, DistributedField target) {
    if (source instanceof GridField from && target instanceof GridField to) { // allocates no lists
      requireParts(1, 1);
      bindSource(0, GridAccess.storage(from));
      bindTarget(0, GridAccess.storage(to));
      requireApart(GridAccess.storage(from), GridAccess.storage(to));
      compareCopies(GridAccess.storage(from));
    } else {
      bind(GridAccess.storages(source), GridAccess.storages(target));
    }
  }

  private void bind(List<FieldStorage> from, List<FieldStorage> to) {
    requireParts(from.size(), to.size());
    for (int source = 0; source < from.size(); source++) {
      bindSource(source, from.get(source));
    }
    for (int target = 0; target < to.size(); target++) {
      bindTarget(target, to.get(target));
      for (int source = 0; source < from.size(); source++) {
        requireApart(from.get(source), to.get(target));
      }
    }
    if (!from.isEmpty()) {
      compareCopies(from.getFirst());
    }
  }

  private void bindSource(int part, FieldStorage source) {
    source.requireReadable("copying from it");
    exchange.fields().bind(part, source);
  }

  private void bindTarget(int part, FieldStorage target) {
    target.requireFree("copying to it");
    exchange.fields().bind(sources.size() + part, target);
  }

  private void compareCopies(FieldStorage source) {
    if (hasReplicas) {
      source.gridState().communicator().runCollective("run", new Replicas(source)::requireAlike);
    }
  }

  private void requireParts(int ofSource, int ofTarget) {
    if (ofSource != sources.size() || ofTarget != targets.size()) {
      throw new IllegalArgumentException(
          this + " was planned for fields of other grids; plan a redistribution for these");
    }
  }

  /** A copy in place would read cells that it has written, unless each is copied onto itself. */
  private void requireApart(FieldStorage source, FieldStorage target) {
    if ((!source.equals(target) || exchange.plan().kind() == Kind.COUPLING)
        && source.signature().bytes() > 0
        && target.signature().bytes() > 0
        && (source.signature().onDevice()
            ? source.deviceMemory().overlaps(target.deviceMemory())
            : source.segment().asOverlappingSlice(target.segment()).isPresent())) {
      throw new IllegalArgumentException(
          "%s overlaps field \"%s\" in memory; redistribute into memory of its own"
              .formatted(target, source.name()));
    }
  }
}
