package gcl.global;

import gcl.geometry.Axis;
import gcl.grid.DistributedField;
import gcl.grid.GridField;
import gcl.internal.checking.CheckedCells;
import gcl.internal.exchange.ExchangePlan;
import gcl.internal.exchange.ExchangePlan.Kind;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.field.Hold;
import gcl.internal.plan.BoundaryPlan;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.Fill;
import gcl.internal.plan.Plan;
import gcl.internal.plan.Planner;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.tile.FieldTile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans a redistribution. The source's parts have the first places, and the target's follow. */
final class RedistributionPlanning {
  private RedistributionPlanning() {}

  /**
   * Checks two fields against the other ranks', and then against each other. Collective.
   *
   * @param sources tiles of one field, each of which goes to the same of the {@code targets}
   */
  static ExchangePlan agree(List<FieldTile> sources, List<FieldTile> targets, Kind kind) {
    GridField from = sources.getFirst().anyPart();
    GridField to = targets.getFirst().anyPart();
    GroupCommunicator comm = GridAccess.state(from.grid()).communicator();
    if (!comm.equals(to.grid().communicator())) {
      throw new IllegalArgumentException(
          "fields \"%s\" and \"%s\" lie on different communicators; plan with Redistribution.among(), on a communicator that has the ranks of both"
              .formatted(from.name(), to.name()));
    }
    requireOnGrid(sources.getFirst().field());
    requireOnGrid(targets.getFirst().field());
    List<String> facts = new ArrayList<>(facts("from", sources));
    facts.addAll(facts("to", targets));
    ExchangePlan.requireAgreement(comm, facts);
    requireAlike(sources, targets);

    return exchangePlan(
        kind,
        comm,
        name(from.name(), to.name()),
        sources.getFirst().storage(),
        targets.getFirst().storage(),
        plan(sources, targets, comm.rank()),
        facts);
  }

  /** Returns what runs a plan between this rank's parts of two fields. */
  static ExchangePlan exchangePlan(
      Kind kind,
      GroupCommunicator comm,
      String name,
      List<FieldStorage> sources,
      List<FieldStorage> targets,
      Plan plan,
      List<String> facts) {
    List<FieldStorage> fields = Stream.concat(sources.stream(), targets.stream()).toList();
    List<Hold> holds =
        Stream.concat(
                sources.stream().map(part -> Hold.onSource(name, part.signature())),
                targets.stream().map(part -> Hold.onTarget(name, part.signature())))
            .toList();
    return new ExchangePlan(
        kind,
        comm,
        name,
        fields,
        holds,
        plan,
        facts,
        () -> CheckedCells.ofRedistribution(plan, fields.size(), comm.rank()));
  }

  static String name(String from, String to) {
    return "the redistribution of \"%s\" to \"%s\"".formatted(from, to);
  }

  /**
   * The target's fastest axis follows the source's, so a chunk covers whole lines on both sides.
   */
  static List<Axis> order(List<Axis> from, List<Axis> to) {
    return Stream.concat(from.stream().limit(1), to.stream()).distinct().toList();
  }

  /** Describes a field's values, wherever its points lie. */
  static String values(GridField field) {
    int components = field.layout().components();
    return field.type()
        + (components == 1 ? "s" : " x" + components)
        + (GridAccess.storage(field).signature().onDevice() ? " on a device" : "")
        + " along "
        + field.layout().axes().stream().sorted().toList();
  }

  /** Throws unless the field is open and on a grid. */
  static void requireOnGrid(DistributedField field) {
    FieldStorage storage = GridAccess.storage(GridAccess.anyPart(field));
    storage.requireOpen();
    if (storage.gridState().space().global().isEmpty()) {
      throw new IllegalArgumentException(
          storage
              + " is on a mesh or a sparse grid, which has no boxes to redistribute; use a field of a Grid");
    }
  }

  /** Throws unless one field's tiles can be copied to another's. */
  static void requireAlike(List<FieldTile> sources, List<FieldTile> targets) {
    if (!contents(sources).equals(contents(targets))) {
      throw new IllegalArgumentException(
          "field \"%s\" has %s but field \"%s\" has %s; redistribute between like fields, and open both grids with accelerated() or neither"
              .formatted(
                  sources.getFirst().field().name(),
                  contents(sources),
                  targets.getFirst().field().name(),
                  contents(targets)));
    }
  }

  private static Plan plan(List<FieldTile> sources, List<FieldTile> targets, int rank) {
    List<FieldStorage> from = sources.getFirst().storage();
    FieldSignature like = from.getFirst().signature();
    List<Axis> order = order(like.layout().axes(), targets.getFirst().anyPart().layout().axes());
    List<Plan> ofTiles = new ArrayList<>();
    List<Fill> ofGaps = new ArrayList<>();
    for (int tile = 0; tile < sources.size(); tile++) {
      FieldTile source = sources.get(tile);
      Planner planner =
          Planner.between(
              source.partition(order, /* withReplicas= */ false),
              targets.get(tile).partition(order, /* withReplicas= */ true),
              source.domain(),
              order);
      ofTiles.add(planner.plan(rank));
      if (source.blocks().hasGaps()) {
        for (CopyRegion gap : planner.gaps(rank)) {
          like.fills(gap.in(from.size() + gap.field()), like.fillValue()).forEach(ofGaps::add);
        }
      }
    }
    Plan cells =
        Plan.concatenated(ofTiles)
            .map(copy -> copy.between(copy.source().field(), from.size() + copy.target().field()));
    FieldSignature target = targets.getFirst().storage().getFirst().signature();
    return (like.layout().isPlanar() ? like : target)
        .byPlanes(cells)
        .with(List.of(), BoundaryPlan.NONE.withGaps(ofGaps));
  }

  private static List<String> facts(String side, List<FieldTile> tiles) {
    FieldTile first = tiles.getFirst();
    GridField field = first.anyPart();
    List<String> facts = new ArrayList<>();
    facts.add(
        "a redistribution %s field \"%s\" (%s, in the order %s)"
            .formatted(
                side,
                tiles.size() == 1 ? first.name(field.name()) : field.name(),
                contents(tiles),
                field.layout().axes()));
    facts.addAll(ExchangePlan.facts("a redistribution " + side, first.blocks()));
    facts.add(field.layout().isPlanar() ? "planar components" : "adjacent components");
    facts.add("the fill value " + GridAccess.storage(field).signature().fillValue());
    return facts;
  }

  /** Returns all that the two sides must have in common. */
  private static String contents(List<FieldTile> tiles) {
    GridField field = tiles.getFirst().anyPart();
    return values(field)
        + " at "
        + tiles.stream().map(tile -> tile.domain().toString()).collect(Collectors.joining(" and "))
        + (field.staggered().isEmpty() ? "" : ", staggered in " + field.staggered());
  }
}
