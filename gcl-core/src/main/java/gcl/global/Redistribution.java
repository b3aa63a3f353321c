package gcl.global;

import gcl.geometry.Axis;
import gcl.grid.DistributedField;
import gcl.grid.GridField;
import gcl.internal.checking.CheckedCells;
import gcl.internal.exchange.Exchange;
import gcl.internal.exchange.ExchangePlan;
import gcl.internal.exchange.ExchangePlan.Kind;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.field.Hold;
import gcl.internal.field.Replicas;
import gcl.internal.plan.Plan;
import gcl.internal.plan.Planner;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.spi.RankLock;
import gcl.internal.tile.FieldTile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Copies a field to one that is decomposed differently: to or from one rank, from pencils to
 * pencils, or onto fewer ranks. Plan it once; a run then allocates nothing.
 *
 * <p>The two grids share a communicator, and either may leave ranks empty, as those from {@link
 * Grids} do. The fields have the same points, type and components. They may differ in axis order,
 * halo, padding and kind of host memory, and must not overlap in memory. Both lie on the host, or
 * both on one device. Owned points are copied, and ghosts stay as they are. Where the fields lack
 * an axis, the source's copies along it are refused if they differ, and all copies of the target
 * are filled.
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

  private Redistribution(FieldTile from, FieldTile to, Kind kind) {
    sources = from.storage();
    targets = to.storage();
    exchange = new Exchange(agree(from, to, kind));
    hasReplicas = new Replicas(sources.getFirst()).exist();
  }

  /**
   * Plans the copy, and copies nothing yet. Collective: if the ranks disagree, it fails on all of
   * them with both values.
   */
  public static Redistribution plan(GridField from, GridField to) {
    return plan(FieldTile.of(from), FieldTile.of(to), Kind.REDISTRIBUTION);
  }

  static Redistribution plan(FieldTile from, FieldTile to, Kind kind) {
    return GridAccess.communicator(from.field())
        .collective("Redistribution.plan", () -> new Redistribution(from, to, kind));
  }

  /** Copies between the fields that this was planned with. Collective. */
  public void run() {
    try (RankLock _ = exchange.enterIdle()) {
      bindPlanned();
      exchange.run();
    }
  }

  /**
   * Copies between other fields, of the planned ones' grids, shapes and kinds of memory.
   * Collective. When it returns, no other rank is reading or writing them.
   */
  public void run(GridField source, GridField target) {
    try (RankLock _ = exchange.enterIdle()) {
      bind(0, GridAccess.storage(source), 0, GridAccess.storage(target));
      exchange.run();
    }
  }

  /**
   * Starts {@link #run()} and returns. It waits for other ranks only if the source has copies to
   * compare.
   */
  public void begin() {
    try (RankLock _ = exchange.enterIdle()) {
      bindPlanned();
      exchange.begin();
    }
  }

  /** Starts {@link #run(GridField, GridField)}, as {@link #begin()} does. */
  public void begin(GridField source, GridField target) {
    try (RankLock _ = exchange.enterIdle()) {
      bind(0, GridAccess.storage(source), 0, GridAccess.storage(target));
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

  /** Throws unless the field is open and on a grid. */
  static void requireOnGrid(DistributedField field) {
    FieldStorage storage = GridAccess.storage(GridAccess.anyPart(field));
    storage.requireOpen();
    if (storage.gridState().space().global().isEmpty()) {
      throw new IllegalArgumentException(
          storage + " is on a mesh, which has no boxes to redistribute; use a field of a Grid");
    }
  }

  /** One side has a single part, so this binds every part of the other. */
  private void bindPlanned() {
    for (int source = 0; source < sources.size(); source++) {
      for (int target = 0; target < targets.size(); target++) {
        bind(source, sources.get(source), target, targets.get(target));
      }
    }
  }

  private void bind(int sourcePart, FieldStorage source, int targetPart, FieldStorage target) {
    source.requireReadable("copying from it");
    target.requireFree("copying to it");
    exchange.fields().bind(sourcePart, source);
    exchange.fields().bind(sources.size() + targetPart, target);
    requireApart(source, target);
    if (hasReplicas) {
      source.gridState().communicator().runCollective("run", new Replicas(source)::requireAlike);
    }
  }

  /** Checks the fields against the other ranks', and then against each other. Collective. */
  private static ExchangePlan agree(FieldTile source, FieldTile target, Kind kind) {
    GridField from = source.anyPart();
    GridField to = target.anyPart();
    List<FieldStorage> fields =
        Stream.concat(source.storage().stream(), target.storage().stream()).toList();
    GroupCommunicator comm = fields.getFirst().gridState().communicator();
    if (!comm.equals(to.grid().communicator())) {
      throw new IllegalArgumentException(
          ("fields \"%s\" and \"%s\" lie on different communicators; open both grids on one, and"
                  + " leave ranks empty as Grids.merged does")
              .formatted(from.name(), to.name()));
    }
    requireOnGrid(source.field());
    requireOnGrid(target.field());
    List<String> facts = new ArrayList<>(facts("from", source));
    facts.addAll(facts("to", target));
    ExchangePlan.requireAgreement(comm, facts);
    if (!contents(source).equals(contents(target))) {
      throw new IllegalArgumentException(
          "field \"%s\" has %s but field \"%s\" has %s; redistribute between like fields, and open both grids with accelerated() or neither"
              .formatted(from.name(), contents(source), to.name(), contents(target)));
    }

    // The target's fastest axis follows the source's, so a chunk covers whole lines on both sides.
    List<Axis> order =
        Stream.concat(from.layout().axes().stream().limit(1), to.layout().axes().stream())
            .distinct()
            .toList();
    int sourceParts = source.storage().size();
    Plan plan =
        Planner.between(
                source.partition(order, /* withCopies= */ false),
                target.partition(order, /* withCopies= */ true),
                source.domain(),
                order)
            .plan(comm.rank())
            .map(copy -> copy.between(copy.source().field(), sourceParts + copy.target().field()));
    String name = "the redistribution of \"%s\" to \"%s\"".formatted(from.name(), to.name());
    List<Hold> holds =
        IntStream.range(0, fields.size())
            .mapToObj(
                n ->
                    n < sourceParts
                        ? Hold.onSource(name, fields.get(n).signature())
                        : Hold.onTarget(name, fields.get(n).signature()))
            .toList();
    return new ExchangePlan(
        kind, name, fields, holds, plan, facts, () -> CheckedCells.ofRedistribution(fields, plan));
  }

  private static List<String> facts(String side, FieldTile tile) {
    GridField field = tile.anyPart();
    List<String> facts = new ArrayList<>();
    facts.add(
        "a redistribution %s field \"%s\" (%s, in the order %s)"
            .formatted(side, tile.name(field.name()), contents(tile), field.layout().axes()));
    facts.addAll(ExchangePlan.facts("a redistribution " + side, tile.blocks()));
    return facts;
  }

  /** Returns all that the two sides must have in common. */
  private static String contents(FieldTile tile) {
    GridField field = tile.anyPart();
    int components = field.layout().components();
    return field.type()
        + (components == 1 ? "s" : " x" + components)
        + (GridAccess.storage(field).signature().onDevice() ? " on a device" : "")
        + " along "
        + field.layout().axes().stream().sorted().toList()
        + " at "
        + tile.domain()
        + (field.staggered().isEmpty() ? "" : ", staggered in " + field.staggered());
  }

  /** A copy in place would read cells that it has written, unless each is copied onto itself. */
  private static void requireApart(FieldStorage source, FieldStorage target) {
    if (!source.equals(target)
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
