package gcl.halo;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.CubeCorners;
import gcl.geometry.Halo;
import gcl.grid.BlockField;
import gcl.grid.DistributedField;
import gcl.grid.GridField;
import gcl.internal.checking.CheckedCells;
import gcl.internal.exchange.ExchangePlan;
import gcl.internal.exchange.ExchangePlan.Kind;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.field.GridState;
import gcl.internal.field.Hold;
import gcl.internal.field.IndexLists;
import gcl.internal.field.IndexSpace;
import gcl.internal.field.IndexSpace.Cells;
import gcl.internal.field.IndexSpace.Elements;
import gcl.internal.plan.Blocks;
import gcl.internal.plan.BoundaryPlan;
import gcl.internal.plan.Copy;
import gcl.internal.plan.DeviceSigns;
import gcl.internal.plan.Fill;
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
 * @param fields by their places in a plan: the parts of all fields on one block, then on the next
 * @param specs one for each place on a grid; none on a mesh, whose fields follow its lists
 * @param kinds describes each field, alike on all ranks
 */
record HaloPattern(
    List<FieldStorage> fields,
    IndexSpace space,
    List<GhostSpec> specs,
    Plan.Sources sources,
    List<String> kinds) {

  /** Checks the request, on this rank and then against the others. Collective. */
  static HaloPattern agree(List<Ghosts> ghosts, List<DistributedField> whole) {
    List<FieldStorage> fields = places(whole);
    IndexSpace space = fields.getFirst().gridState().space();
    if (space instanceof Elements mesh && mesh.activeCells().isEmpty()) {
      requireFit(ghosts, fields, mesh.lists());
      List<String> kinds = fields.stream().map(HaloPattern::describe).toList();
      return new HaloPattern(fields, mesh, List.of(), Plan.Sources.OWN, kinds)
          .agreed(List.of("an exchange on " + mesh.lists().name()));
    }
    requireChangedOnce(fields);
    List<GhostSpec> specs =
        IntStream.range(0, fields.size())
            .mapToObj(n -> spec(ghosts.get(n % whole.size()), fields.get(n)))
            .toList();
    Blocks blocks = space.activeCells().map(ActiveCells::blocks).or(space::blocks).orElseThrow();
    for (int n = 0; n < whole.size(); n++) {
      requireNoTurnedConstant(fields.get(n), specs.get(n), blocks);
    }
    Plan.Sources sources =
        space instanceof IndexSpace.Block block
            ? Partners.of(
                whole.stream().<BlockField<?>>map(BlockField.class::cast).toList(),
                block.tiles().connectivity().interfaces())
            : Plan.Sources.OWN;
    List<String> kinds =
        IntStream.range(0, whole.size())
            .mapToObj(n -> describe(fields.get(n), specs.get(n)))
            .toList();
    List<String> facts = ExchangePlan.facts("an exchange on", blocks);
    space.ids().ifPresent(ids -> facts.add("the mask #%016x".formatted(ids.digest())));
    if (sources instanceof Partners partners) {
      facts.add("the partners " + partners.places());
    }
    return new HaloPattern(fields, space, specs, sources, kinds).agreed(facts);
  }

  /** Returns the plan that fills the ghosts, and applies the boundaries. */
  ExchangePlan forward() {
    String name = name("the exchange");
    return new ExchangePlan(
        Kind.HALO,
        communicator(),
        name,
        fields,
        holds(name, specs, false),
        space.blocks().map(this::withBoundaries).orElseGet(this::direct),
        kinds,
        () -> CheckedCells.ofHalo(fields, direct(), specs, sources));
  }

  /** Returns a copy to each ghost that has an owner, straight from that. */
  Plan direct() {
    if (space instanceof Elements mesh) {
      return mesh.activeCells()
          .map(cells -> Planner.halo(specs, sources, spec -> cells.plan(spec, communicator())))
          .orElseGet(
              () ->
                  Plan.together(
                      fields.stream()
                          .map(field -> field.signature().byPlanes(mesh.lists().plan()))
                          .toList(),
                      sources));
    }
    return Planner.halo(
        space.blocks().orElseThrow(),
        specsOfFields().stream().map(GhostSpec::withoutBoundaries).toList(),
        sources);
  }

  /** Returns the need of each field of a grid, which is alike on all of its blocks. */
  List<GhostSpec> specsOfFields() {
    return specs.stream().limit(kinds.size()).toList();
  }

  /** Returns whether any rank lacks a cell that its boundaries need, unless it is exchanged. */
  boolean boundariesFetch() {
    return specsOfFields().stream()
        .anyMatch(
            spec ->
                !spec.boundaries().isEmpty()
                    && BoundaryPlan.fetches(space.blocks().orElseThrow(), spec));
  }

  /** Returns whether a step changes values in place, which a second turn would undo or double. */
  boolean changesInPlace() {
    return fields.stream().anyMatch(HaloPattern::changesInPlace);
  }

  /** Returns this if all ranks have like fields and settings, and state the same facts. */
  HaloPattern agreed(List<String> facts) {
    List<String> all = new ArrayList<>(facts);
    all.add(kinds.size() + (kinds.size() == 1 ? " field" : " fields"));
    for (int n = 0; n < kinds.size(); n++) {
      all.add("field \"" + fields.get(n).name() + "\" (" + kinds.get(n) + ")");
    }
    ExchangePlan.requireAgreement(communicator(), all);
    return this;
  }

  GroupCommunicator communicator() {
    return fields.getFirst().gridState().communicator();
  }

  String name(String exchange) {
    String others = kinds.size() == 1 ? "" : " and " + (kinds.size() - 1) + " more";
    return exchange + " of \"" + fields.getFirst().name() + "\"" + others;
  }

  /** Returns what a split step holds of each field, given the ghosts that it moves. */
  List<Hold> holds(String name, List<GhostSpec> moved, boolean reversed) {
    // Like fields share one, which then stays in cache.
    Map<List<?>, Hold> shared = new HashMap<>();
    List<Hold> holds = new ArrayList<>();
    for (int n = 0; n < fields.size(); n++) {
      FieldStorage field = fields.get(n);
      FieldSignature signature = field.signature();
      if (space.blocks().isPresent()) {
        GhostSpec spec = moved.get(n);
        holds.add(
            shared.computeIfAbsent(
                List.of(field.gridState(), signature, spec),
                _ -> Hold.onBoxes(name, reversed, field, spec)));
      } else {
        holds.add(
            shared.computeIfAbsent(
                List.of(signature), _ -> Hold.onLists(name, reversed, signature)));
      }
    }
    return List.copyOf(holds);
  }

  private Plan withBoundaries(Blocks blocks) {
    List<GhostSpec> rest = new ArrayList<>(specsOfFields());
    List<List<Copy>> stages = List.of();
    if (space instanceof Cells cells && !blocks.hasGaps()) {
      var wraps = new LocalWraps(cells.decomposition(), cells.rank());
      for (int n = 0; n < fields.size(); n++) { // a device does all its copies in one launch
        rest.set(
            n, fields.get(n).signature().onDevice() ? specs.get(n) : wraps.take(n, specs.get(n)));
      }
      stages = wraps.stages();
    }
    Plan copies = Planner.halo(blocks, rest, sources);
    List<Fill> ofGaps =
        Planner.gaps(blocks, rest).stream()
            .flatMap(
                gap -> {
                  FieldSignature field = fields.get(gap.field()).signature();
                  return field.fills(gap, field.fillValue());
                })
            .toList();
    return copies.with(
        stages,
        BoundaryPlan.of(blocks, specs).withSigns(DeviceSigns.onGhosts(copies)).withGaps(ofGaps));
  }

  private static List<FieldStorage> places(List<DistributedField> whole) {
    List<? extends List<? extends GridField>> parts =
        whole.stream().map(GridAccess::parts).toList();
    GridState grid = GridAccess.state(parts.getFirst().getFirst().grid());
    for (List<? extends GridField> ofField : parts) {
      FieldStorage field = GridAccess.storage(ofField.getFirst());
      field.requireOpen();
      if (!field.gridState().equals(grid)) {
        throw new IllegalArgumentException(
            "%s belongs to another %s than the first field; plan one exchange for each %2$s"
                .formatted(
                    field,
                    grid.space() instanceof Elements && grid.space().activeCells().isEmpty()
                        ? "mesh"
                        : "grid"));
      }
    }
    return IntStream.range(0, parts.getFirst().size())
        .boxed()
        .flatMap(block -> parts.stream().map(ofField -> GridAccess.storage(ofField.get(block))))
        .toList();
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
    Layout layout =
        field
            .gridState()
            .space()
            .activeCells()
            .map(ActiveCells::denseLayout)
            .orElse(field.signature().layout());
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
        field.signature().boundaries(),
        field.signature().vector(),
        field.gridState().space() instanceof IndexSpace.Block block
            ? ghosts.cubeCorners().or(block::corners).orElse(CubeCorners.UNTOUCHED)
            : CubeCorners.UNTOUCHED,
        offsets(ghosts, field, widths));
  }

  private static List<Box> offsets(Ghosts ghosts, FieldStorage field, Halo widths) {
    Layout layout = field.signature().layout();
    if (ghosts.offsets().isEmpty()) {
      return Collections.nCopies(
          layout.isPlanar() ? layout.components() : 0, GhostSpec.offsetsWithin(widths));
    }
    if (ghosts.offsets().size() != (layout.isPlanar() ? layout.components() : 1)
        || (layout.components() > 1 && !layout.isPlanar())) {
      throw new IllegalArgumentException(
          "%s has %d component(s) but got offsets for %d components; give one for each, and make the field planar()"
              .formatted(field, layout.components(), ghosts.offsets().size()));
    }
    return ghosts.offsets();
  }

  private static void requireNoTurnedConstant(FieldStorage field, GhostSpec spec, Blocks blocks) {
    if (spec.turnsConstant(blocks)) {
      throw new IllegalArgumentException(
          "field \"%s\" is a vector that a seam turns, so a wall that meets the seam cannot give it a constant other than 0; give that wall a function"
              .formatted(field.name()));
    }
  }

  private static boolean changesInPlace(FieldStorage field) {
    return !field.signature().boundaries().isEmpty() || !field.signature().vector().isEmpty();
  }

  private static void requireChangedOnce(List<FieldStorage> fields) {
    Set<FieldStorage> seen = new HashSet<>();
    for (FieldStorage field : fields) {
      if (changesInPlace(field) && !seen.add(field)) {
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
        + (field.signature().layout().isPlanar() ? " in planes" : "")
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
        + (spec.offsets().isEmpty()
            ? ""
            : ", offsets #%08x".formatted(spec.offsets().toString().hashCode()))
        + spec.boundaries()
        + (field.signature().fillValue() == 0
            ? ""
            : ", the fill value " + field.signature().fillValue())
        + (spec.vector().isEmpty() ? "" : ", a vector along " + spec.vector())
        + (spec.cubeCorners() == CubeCorners.UNTOUCHED
            ? ""
            : ", the cube's corners " + spec.cubeCorners());
  }
}
