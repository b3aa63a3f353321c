package gcl.halo;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.internal.exchange.Facts;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridState;
import gcl.internal.field.Hold;
import gcl.internal.plan.BoundaryPlan;
import gcl.internal.plan.Copy;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.HaloPlanner;
import gcl.internal.plan.LocalWraps;
import gcl.internal.plan.Plan;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.Group;
import gcl.internal.settings.Settings;
import gcl.memory.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * An exchange as all ranks have agreed on it.
 *
 * @param needs of the solver's fields, unless they follow index lists
 * @param hostPlan the share of the fields that are not on a device
 * @param wraps the copies within the rank that follow the host's plan, stage by stage
 * @param kind equal, on all ranks at once, for exchanges that move the same cells of like fields
 * @param unwrapped plans a copy to each ghost straight from its owner, which can be run in reverse
 * @param walls the physical boundaries
 */
record ExchangePlan(
    GridState gridState,
    List<FieldStorage> fields,
    List<GhostSpec> needs,
    Plan plan,
    Plan hostPlan,
    List<List<Copy>> wraps,
    List<String> kind,
    Supplier<Plan> unwrapped,
    BoundaryPlan walls) {
  /**
   * Checks the request, on this rank and then against the others, and plans it by boxes or by index
   * lists, whichever the fields lie on. Collective.
   */
  static ExchangePlan agree(Ghosts ghosts, List<FieldStorage> fields) {

    return fields
        .getFirst()
        .gridState()
        .lists()
        .map(lists -> ListBlueprint.agree(ghosts, fields, lists))
        .orElseGet(() -> ofBoxes(ghosts, fields));
  }

  private static ExchangePlan ofBoxes(Ghosts ghosts, List<FieldStorage> fields) {
    GridState gridState = fields.getFirst().gridState();
    List<GhostSpec> needs = fields.stream().map(field -> need(ghosts, field, gridState)).toList();
    requireWallsOnce(fields);

    List<String> place = new ArrayList<>(List.of("an exchange on " + gridState.decomposition()));
    place.addAll(Facts.ofSplits(gridState.decomposition()));
    List<String> kind = new ArrayList<>();
    for (int n = 0; n < fields.size(); n++) {
      kind.add(describe(fields.get(n), needs.get(n)));
    }
    requireAgreement(place, fields, kind);

    int rank = gridState.communicator().rank();
    var wraps = new LocalWraps(gridState.decomposition(), rank);
    List<GhostSpec> rest = new ArrayList<>();
    for (int n = 0; n < fields.size(); n++) { // a device does all its copies in one launch
      rest.add(fields.get(n).signature().onDevice() ? needs.get(n) : wraps.take(n, needs.get(n)));
    }
    Plan plan = HaloPlanner.plan(gridState.decomposition(), rank, rest);
    List<GhostSpec> inner = needs.stream().map(GhostSpec::withoutWalls).toList();
    Supplier<Plan> unwrapped = () -> HaloPlanner.plan(gridState.decomposition(), rank, inner);
    return of(fields, plan, wraps.stages(), kind, unwrapped)
        .with(needs, BoundaryPlan.of(gridState.decomposition(), rank, needs));
  }

  /** Returns the blueprint of a plan that the ranks have agreed on, with no boundaries. */
  static ExchangePlan of(
      List<FieldStorage> fields,
      Plan plan,
      List<List<Copy>> wraps,
      List<String> kind,
      Supplier<Plan> unwrapped) {
    Plan hostPlan =
        fields.stream().anyMatch(field -> field.signature().onDevice())
            ? plan.only(place -> !fields.get(place).signature().onDevice())
            : plan;
    return new ExchangePlan(
        fields.getFirst().gridState(),
        fields,
        List.of(),
        plan,
        hostPlan,
        wraps,
        kind,
        unwrapped,
        BoundaryPlan.NONE);
  }

  /** Returns this blueprint for fields of a grid. */
  ExchangePlan with(List<GhostSpec> ofFields, BoundaryPlan boundaries) {
    return new ExchangePlan(
        gridState, fields, ofFields, plan, hostPlan, wraps, kind, unwrapped, boundaries);
  }

  /** Returns what a split step holds of the first {@code count} fields, which are the solver's. */
  List<Hold> holds(int count, String exchange, boolean reversed) {
    // Like fields share one, which then stays in cache.
    Map<FieldSignature, Hold> byShape = new HashMap<>();
    List<Hold> holds = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      int place = n;
      holds.add(
          byShape.computeIfAbsent(
              fields.get(n).signature(),
              signature ->
                  needs.isEmpty()
                      ? Hold.onLists(exchange, reversed, signature)
                      : Hold.onBoxes(
                          exchange,
                          reversed,
                          signature,
                          needs.get(place),
                          gridState.decomposition())));
    }
    return holds;
  }

  /**
   * Throws on all ranks unless they have like fields and settings. Collective.
   *
   * @param place the facts of what the fields lie on
   * @param kind describes each field
   */
  static void requireAgreement(List<String> place, List<FieldStorage> fields, List<String> kind) {
    GridState gridState = fields.getFirst().gridState();
    Settings settings = Group.of(gridState.communicator()).self().settings();
    List<String> facts = new ArrayList<>(place);
    facts.add(fields.size() + (fields.size() == 1 ? " field" : " fields"));
    for (int n = 0; n < fields.size(); n++) {
      facts.add("field \"" + fields.get(n).name() + "\" (" + kind.get(n) + ")");
    }
    facts.addAll(Facts.ofRoute(settings));
    Agreement.require(gridState.communicator(), facts);
  }

  /** Returns all copies within the rank. */
  List<Copy> local() {
    return Stream.concat(plan.local().stream(), wraps.stream().flatMap(List::stream)).toList();
  }

  private static GhostSpec need(Ghosts ghosts, FieldStorage field, GridState gridState) {
    field.requireOpen();
    if (!field.gridState().equals(gridState)) {
      throw new IllegalArgumentException(
          field + " belongs to another grid than the first field; plan one exchange for each grid");
    }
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
        layout.staggered(),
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

  /** Returns a field's type, components and kind of memory, as {@link #kind} has them. */
  static String describe(FieldStorage field) {
    int components = field.signature().layout().components();
    return field.signature().type()
        + (components == 1 ? "" : " x" + components)
        + (field.signature().onDevice() ? " on a device" : "");
  }

  private static String describe(FieldStorage field, GhostSpec need) {
    return describe(field)
        + ", axes "
        + need.axes()
        + (need.staggered().isEmpty() ? "" : ", staggered in " + need.staggered())
        + ", lines "
        + need.widths()
        + (need.corners() ? " with corners" : " of faces")
        + (need.window().equals(GhostSpec.EVERYWHERE) ? "" : " within " + need.window())
        + need.walls();
  }
}
