package gcl.internal.checking;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.IndexSpace;
import gcl.internal.plan.Blocks;
import gcl.internal.plan.Components;
import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.Plan;
import gcl.internal.plan.Planner;
import gcl.internal.topology.Direction;
import gcl.memory.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The cells that the checking mode looks at in an exchange.
 *
 * @param frozen those that the solver may not write during a step
 * @param frozenKind what an error calls such a cell
 * @param filled for each field, the offsets of the ghosts that a step fills, in ascending order
 * @param owners serves every ghost that has an owner, filled or not
 */
public record CheckedCells(
    List<CopyRegion> frozen, String frozenKind, List<long[]> filled, OwnerValues owners) {
  /**
   * Works out the cells of an exchange that fills ghosts straight from their owners. Collective.
   */
  public static CheckedCells ofHalo(
      List<FieldStorage> fields, Plan plan, List<GhostSpec> specs, Plan.Sources sources) {
    Communicator comm = fields.getFirst().gridState().communicator();
    List<FieldSignature> signatures = fields.stream().map(FieldStorage::signature).toList();
    Optional<Blocks> grid = fields.getFirst().gridState().space().blocks();
    List<CopyRegion> frozen = new ArrayList<>();
    for (int place = 0; place < fields.size(); place++) {
      Box box =
          grid.isPresent()
              ? solversOwn(fields.get(place), specs.get(place))
              : signatures.get(place).layout().owned();
      var cells = new CopyRegion(place, box, Direction.ascending(List.of(Axis.values())));
      Components.ALL
          .runs(signatures.get(place).layout())
          .forEach(run -> frozen.add(cells.with(run)));
    }
    // Particles keep their ghosts among what their layout calls owned.
    boolean mixed = grid.isEmpty() && signatures.getFirst().layout().halo().equals(Halo.NONE);
    List<CopyRegion> targets = targets(plan);
    return new CheckedCells(
        mixed ? sources(plan) : frozen,
        "owned cell",
        IntStream.range(0, fields.size())
            .mapToObj(field -> offsets(targets, field, signatures.get(field)))
            .toList(),
        new OwnerValues(
            grid.map(
                    blocks ->
                        Planner.halo(
                            blocks,
                            widest(
                                comm, specs.subList(0, specs.size() / blocks.count()), signatures),
                            sources))
                .orElse(plan),
            signatures,
            comm.rank()));
  }

  /** Works out the cells of the reverse of {@code forward}, which reads ghosts and fills none. */
  public static CheckedCells ofReverse(List<FieldStorage> fields, Plan forward) {
    int rank = fields.getFirst().gridState().communicator().rank();
    return withoutGhosts(fields.size(), rank, forward, targets(forward), "ghost");
  }

  /** Works out the cells of a redistribution. */
  public static CheckedCells ofRedistribution(Plan plan, int places, int rank) {
    return withoutGhosts(places, rank, plan, sources(plan), "owned cell");
  }

  private static CheckedCells withoutGhosts(
      int places, int rank, Plan plan, List<CopyRegion> frozen, String frozenKind) {
    return new CheckedCells(
        frozen,
        frozenKind,
        Collections.nCopies(places, new long[0]),
        OwnerValues.none(plan.peers(), rank));
  }

  private static List<CopyRegion> sources(Plan plan) {
    return ends(plan, PeerCopies::outgoing, Copy::source);
  }

  private static List<CopyRegion> targets(Plan plan) {
    return ends(plan, PeerCopies::incoming, Copy::target);
  }

  private static List<CopyRegion> ends(
      Plan plan, Function<PeerCopies, List<Copy>> direction, Function<Copy, CopyRegion> end) {
    Stream<Copy> remote = plan.remote().stream().map(direction).flatMap(List::stream);
    return Stream.concat(plan.local().stream(), remote).map(end).toList();
  }

  private static long[] offsets(List<CopyRegion> ends, int field, FieldSignature signature) {
    LongStream.Builder offsets = LongStream.builder();
    for (CopyRegion end : ends) {
      if (end.field() == field) {
        CellAccess.forEach(
            end, (i, j, k) -> offsets.add(CellAccess.offset(signature, end, i, j, k)));
      }
    }
    return offsets.build().sorted().toArray();
  }

  /** The step itself sets duplicates and, on a device, the points that lie on a wall. */
  private static Box solversOwn(FieldStorage field, GhostSpec spec) {
    FieldSignature signature = field.signature();
    IndexSpace space = field.gridState().space();
    Decomposition decomposition = space.global().orElseThrow();
    Layout layout = signature.layout();
    Box box =
        layout
            .owned()
            .intersect(
                space.blocks().orElseThrow().connectivity().withoutDuplicates(space.tile(), spec));
    for (Axis axis : layout.staggered()) {
      if (signature.onDevice() && !decomposition.isPeriodic(axis)) {
        int lastPoint = layout.points().on(decomposition).domain().end(axis) - 1;
        box = box.intersect(box.with(axis, 1, Math.max(1, lastPoint)));
      }
    }
    return box;
  }

  /** Returns the needs of all the ghost lines that every rank has allocated. */
  private static List<GhostSpec> widest(
      Communicator comm, List<GhostSpec> specs, List<FieldSignature> signatures) {
    int[] lines =
        signatures.stream()
            .limit(specs.size())
            .map(signature -> signature.layout().halo())
            .flatMapToInt(
                halo ->
                    Stream.of(Axis.values())
                        .flatMapToInt(axis -> IntStream.of(halo.minus(axis), halo.plus(axis))))
            .toArray();
    comm.allReduce(Span.of(lines), Reduction.MIN);
    List<GhostSpec> needs = new ArrayList<>();
    int next = 0;
    for (GhostSpec spec : specs) {
      Halo widths = Halo.NONE;
      for (Axis axis : Axis.values()) {
        widths = widths.with(axis, lines[next], lines[next + 1]);
        next += 2;
      }
      needs.add(spec.widenedTo(widths));
    }
    return needs;
  }
}
