package gcl.halo;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.group.Agreement;
import gcl.group.Group;
import gcl.memory.Layout;
import gcl.plan.Copy;
import gcl.plan.HaloPlanner;
import gcl.plan.Need;
import gcl.plan.Plan;
import gcl.plan.WallPlan;
import gcl.plan.Wraps;
import gcl.route.Facts;
import gcl.route.Hold;
import gcl.route.Home;
import gcl.route.Shape;
import gcl.route.Storage;
import gcl.settings.Settings;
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
record Blueprint(
    Home home,
    List<Storage> fields,
    List<Need> needs,
    Plan plan,
    Plan hostPlan,
    List<List<Copy>> wraps,
    List<String> kind,
    Supplier<Plan> unwrapped,
    WallPlan walls) {
  /**
   * Checks the request, on this rank and then against the others, and plans it by boxes or by index
   * lists, whichever the fields lie on. Collective.
   */
  static Blueprint agree(Ghosts ghosts, List<Storage> fields) {

    return fields
        .getFirst()
        .home()
        .lists()
        .map(lists -> ListBlueprint.agree(ghosts, fields, lists))
        .orElseGet(() -> ofBoxes(ghosts, fields));
  }

  private static Blueprint ofBoxes(Ghosts ghosts, List<Storage> fields) {
    Home home = fields.getFirst().home();
    List<Need> needs = fields.stream().map(field -> need(ghosts, field, home)).toList();
    requireWallsOnce(fields);

    List<String> place = new ArrayList<>(List.of("an exchange on " + home.decomposition()));
    place.addAll(Facts.ofSplits(home.decomposition()));
    List<String> kind = new ArrayList<>();
    for (int n = 0; n < fields.size(); n++) {
      kind.add(describe(fields.get(n), needs.get(n)));
    }
    requireAgreement(place, fields, kind);

    int rank = home.communicator().rank();
    var wraps = new Wraps(home.decomposition(), rank);
    List<Need> rest = new ArrayList<>();
    for (int n = 0; n < fields.size(); n++) { // a device does all its copies in one launch
      rest.add(fields.get(n).shape().onDevice() ? needs.get(n) : wraps.take(n, needs.get(n)));
    }
    Plan plan = HaloPlanner.plan(home.decomposition(), rank, rest);
    List<Need> inner = needs.stream().map(Need::withoutWalls).toList();
    Supplier<Plan> unwrapped = () -> HaloPlanner.plan(home.decomposition(), rank, inner);
    return of(fields, plan, wraps.stages(), kind, unwrapped)
        .with(needs, WallPlan.of(home.decomposition(), rank, needs));
  }

  /** Returns the blueprint of a plan that the ranks have agreed on, with no boundaries. */
  static Blueprint of(
      List<Storage> fields,
      Plan plan,
      List<List<Copy>> wraps,
      List<String> kind,
      Supplier<Plan> unwrapped) {
    Plan hostPlan =
        fields.stream().anyMatch(field -> field.shape().onDevice())
            ? plan.only(place -> !fields.get(place).shape().onDevice())
            : plan;
    return new Blueprint(
        fields.getFirst().home(),
        fields,
        List.of(),
        plan,
        hostPlan,
        wraps,
        kind,
        unwrapped,
        WallPlan.NONE);
  }

  /** Returns this blueprint for fields of a grid. */
  Blueprint with(List<Need> ofFields, WallPlan boundaries) {
    return new Blueprint(
        home, fields, ofFields, plan, hostPlan, wraps, kind, unwrapped, boundaries);
  }

  /** Returns what a split step holds of the first {@code count} fields, which are the solver's. */
  List<Hold> holds(int count, String exchange, boolean reversed) {
    // Like fields share one, which then stays in cache.
    Map<Shape, Hold> byShape = new HashMap<>();
    List<Hold> holds = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      int place = n;
      holds.add(
          byShape.computeIfAbsent(
              fields.get(n).shape(),
              shape ->
                  needs.isEmpty()
                      ? Hold.onLists(exchange, reversed, shape)
                      : Hold.onBoxes(
                          exchange, reversed, shape, needs.get(place), home.decomposition())));
    }
    return holds;
  }

  /**
   * Throws on all ranks unless they have like fields and settings. Collective.
   *
   * @param place the facts of what the fields lie on
   * @param kind describes each field
   */
  static void requireAgreement(List<String> place, List<Storage> fields, List<String> kind) {
    Home home = fields.getFirst().home();
    Settings settings = Group.of(home.communicator()).self().settings();
    List<String> facts = new ArrayList<>(place);
    facts.add(fields.size() + (fields.size() == 1 ? " field" : " fields"));
    for (int n = 0; n < fields.size(); n++) {
      facts.add("field \"" + fields.get(n).name() + "\" (" + kind.get(n) + ")");
    }
    facts.addAll(Facts.ofRoute(settings));
    Agreement.require(home.communicator(), facts);
  }

  /** Returns all copies within the rank. */
  List<Copy> local() {
    return Stream.concat(plan.local().stream(), wraps.stream().flatMap(List::stream)).toList();
  }

  private static Need need(Ghosts ghosts, Storage field, Home home) {
    field.requireOpen();
    if (!field.home().equals(home)) {
      throw new IllegalArgumentException(
          field + " belongs to another grid than the first field; plan one exchange for each grid");
    }
    Layout layout = field.shape().layout();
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
    return new Need(
        layout.axes(), layout.staggered(), widths, ghosts.corners(), window, field.shape().walls());
  }

  /** Some boundaries change a value in place, which a second turn would undo or double. */
  private static void requireWallsOnce(List<Storage> fields) {
    Set<Storage> seen = new HashSet<>();
    for (Storage field : fields) {
      if (!field.shape().walls().isEmpty() && !seen.add(field)) {
        throw new IllegalArgumentException(field + " is in the exchange twice; name it once");
      }
    }
  }

  private static void requireLines(Storage field, Axis axis, int allocated, int asked) {
    if (asked > allocated) {
      throw new IllegalArgumentException(
          "%s has %d ghost lines in %s but the exchange asks for %d; allocate it with halo(%d)"
              .formatted(field, allocated, axis, asked, asked));
    }
  }

  /** Returns a field's type, components and kind of memory, as {@link #kind} has them. */
  static String describe(Storage field) {
    int components = field.shape().layout().components();
    return field.shape().type()
        + (components == 1 ? "" : " x" + components)
        + (field.shape().onDevice() ? " on a device" : "");
  }

  private static String describe(Storage field, Need need) {
    return describe(field)
        + ", axes "
        + need.axes()
        + (need.staggered().isEmpty() ? "" : ", staggered in " + need.staggered())
        + ", lines "
        + need.widths()
        + (need.corners() ? " with corners" : " of faces")
        + (need.window().equals(Need.EVERYWHERE) ? "" : " within " + need.window())
        + need.walls();
  }
}
