package gcl.halo;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.internal.checking.CheckedCells;
import gcl.internal.exchange.ExchangePlan;
import gcl.internal.exchange.ExchangePlan.Kind;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridState;
import gcl.internal.field.Hold;
import gcl.internal.field.IndexLists;
import gcl.internal.field.IndexSpace;
import gcl.internal.field.IndexSpace.Cells;
import gcl.internal.field.IndexSpace.Elements;
import gcl.internal.plan.BoundaryPlan;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.LocalWraps;
import gcl.internal.plan.Plan;
import gcl.internal.plan.Planner;
import gcl.internal.runtime.GroupCommunicator;
import gcl.memory.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Which ghosts of which fields an exchange fills, as all ranks have agreed on it.
 *
 * @param specs one for each field of a grid; none for those of a mesh, which follow its lists
 * @param kinds describes each field, alike on all ranks
 */
record HaloPattern(
    List<FieldStorage> fields, IndexSpace space, List<GhostSpec> specs, List<String> kinds) {
  /** Checks the request, on this rank and then against the others. Collective. */
  static HaloPattern agree(List<Ghosts> ghosts, List<FieldStorage> fields) {
    GridState grid = fields.getFirst().gridState();
    String noun = grid.space().global().isPresent() ? "grid" : "mesh";
    for (FieldStorage field : fields) {
      field.requireOpen();
      if (!field.gridState().equals(grid)) {
        throw new IllegalArgumentException(
            "%s belongs to another %s than the first field; plan one exchange for each %2$s"
                .formatted(field, noun));
      }
    }
    return switch (grid.space()) {
      case Cells cells -> {
        requireWallsOnce(fields);
        List<GhostSpec> specs =
            IntStream.range(0, fields.size())
                .mapToObj(n -> spec(ghosts.get(n), fields.get(n)))
                .toList();
        List<String> kinds =
            IntStream.range(0, fields.size())
                .mapToObj(n -> describe(fields.get(n), specs.get(n)))
                .toList();
        yield new HaloPattern(fields, cells, specs, kinds)
            .agreed(ExchangePlan.facts("an exchange on", cells.decomposition()));
      }
      case Elements mesh -> {
        requireFit(ghosts, fields, mesh.lists());
        List<String> kinds = fields.stream().map(HaloPattern::describe).toList();
        yield new HaloPattern(fields, mesh, List.of(), kinds)
            .agreed(List.of("an exchange on " + mesh.lists().name()));
      }
    };
  }

  /** Returns the plan that fills the ghosts, and applies the boundaries. */
  ExchangePlan forward() {
    String name = name("the exchange");
    Plan plan = space instanceof Cells cells ? withWraps(cells) : direct();
    return new ExchangePlan(
        Kind.HALO,
        name,
        fields,
        holds(name, specs, false),
        plan,
        kinds,
        () -> CheckedCells.ofHalo(fields, direct()));
  }

  /** Returns a copy to each ghost that has an owner, straight from that. */
  Plan direct() {
    return switch (space) {
      case Cells(Decomposition grid, int rank) ->
          Planner.halo(grid, rank, specs.stream().map(GhostSpec::withoutWalls).toList());
      case Elements mesh -> Plan.together(Collections.nCopies(fields.size(), mesh.lists().plan()));
    };
  }

  /** Returns whether any rank lacks a cell that its boundaries need, unless it is exchanged. */
  boolean boundariesFetch() {
    return specs.stream()
        .anyMatch(spec -> BoundaryPlan.fetches(space.global().orElseThrow(), spec));
  }

  /** Returns this if all ranks have like fields and settings, and state the same facts. */
  HaloPattern agreed(List<String> facts) {
    List<String> all = new ArrayList<>(facts);
    all.add(fields.size() + (fields.size() == 1 ? " field" : " fields"));
    for (int n = 0; n < fields.size(); n++) {
      all.add("field \"" + fields.get(n).name() + "\" (" + kinds.get(n) + ")");
    }
    ExchangePlan.requireAgreement(communicator(), all);
    return this;
  }

  GroupCommunicator communicator() {
    return fields.getFirst().gridState().communicator();
  }

  String name(String exchange) {
    String others = fields.size() == 1 ? "" : " and " + (fields.size() - 1) + " more";
    return exchange + " of \"" + fields.getFirst().name() + "\"" + others;
  }

  /** Returns what a split step holds of each field, given the ghosts that it moves. */
  List<Hold> holds(String name, List<GhostSpec> moved, boolean reversed) {
    // Like fields share one, which then stays in cache.
    Map<List<?>, Hold> shared = new HashMap<>();
    List<Hold> holds = new ArrayList<>();
    for (int n = 0; n < fields.size(); n++) {
      FieldSignature signature = fields.get(n).signature();
      if (space instanceof Cells cells) {
        GhostSpec spec = moved.get(n);
        holds.add(
            shared.computeIfAbsent(
                List.of(signature, spec),
                _ -> Hold.onBoxes(name, reversed, signature, spec, cells.decomposition())));
      } else {
        holds.add(
            shared.computeIfAbsent(
                List.of(signature), _ -> Hold.onLists(name, reversed, signature)));
      }
    }
    return List.copyOf(holds);
  }

  private Plan withWraps(Cells cells) {
    var wraps = new LocalWraps(cells.decomposition(), cells.rank());
    List<GhostSpec> rest = new ArrayList<>();
    for (int n = 0; n < fields.size(); n++) { // a device does all its copies in one launch
      rest.add(fields.get(n).signature().onDevice() ? specs.get(n) : wraps.take(n, specs.get(n)));
    }
    return Planner.halo(cells.decomposition(), cells.rank(), rest)
        .with(wraps.stages(), BoundaryPlan.of(cells.decomposition(), cells.rank(), specs));
  }

  private static void requireFit(List<Ghosts> ghosts, List<FieldStorage> fields, IndexLists lists) {
    if (!ghosts.stream().allMatch(Ghosts.ALL::equals)) {
      throw new IllegalArgumentException(
          "an exchange on a mesh fills all of its ghosts; plan it with no Ghosts");
    }
    for (FieldStorage field : fields) {
      int length = field.signature().layout().allocated().x1();
      if (length < lists.span()) {
        throw new IllegalArgumentException(
            "%s has %d elements but its mesh needs %d; leave its halo as it is"
                .formatted(field, length, lists.span()));
      }
    }
  }

  private static GhostSpec spec(Ghosts ghosts, FieldStorage field) {

    Layout layout = field.signature().layout();
    Halo widths = ghosts.widths(layout.halo());
    Box window = ghosts.window();
    for (Axis axis : Axis.values()) {
      if (layout.axes().contains(axis)) {
        requireLines(field, axis, layout.halo().minus(axis), widths.minus(axis));
        requireLines(field, axis, layout.halo().plus(axis), widths.plus(axis));
      } else {
        widths = widths.with(axis, 0, 0);
      }
    }
    return new GhostSpec(
        layout.axes(),
        layout.points(),
        widths,
        ghosts.corners(),
        window,
        field.signature().walls());
  }

  /** Some boundaries change a value in place, which a second turn would undo or double. */
  private static void requireWallsOnce(List<FieldStorage> fields) {
    Set<FieldStorage> seen = new HashSet<>();
    for (FieldStorage field : fields) {
      if (!field.signature().walls().isEmpty() && !seen.add(field)) {
        throw new IllegalArgumentException(field + " is in the exchange twice; name it once");
      }
    }
  }

  private static void requireLines(FieldStorage field, Axis axis, int allocated, int asked) {
    if (asked > allocated) {
      throw new IllegalArgumentException(
          "%s has %d ghost lines in %s but the exchange asks for %d; allocate it with halo(%d)"
              .formatted(field, allocated, axis, asked, asked));
    }
  }

  /** Returns a field's type, components and kind of memory. */
  private static String describe(FieldStorage field) {
    int components = field.signature().layout().components();
    return field.signature().type()
        + (components == 1 ? "" : " x" + components)
        + (field.signature().onDevice() ? " on a device" : "");
  }

  private static String describe(FieldStorage field, GhostSpec spec) {
    return describe(field)
        + ", axes "
        + spec.axes()
        + spec.points()
        + ", lines "
        + spec.widths()
        + (spec.corners() ? " with corners" : " of faces")
        + (spec.window().equals(GhostSpec.EVERYWHERE) ? "" : " within " + spec.window())
        + spec.walls();
  }
}
