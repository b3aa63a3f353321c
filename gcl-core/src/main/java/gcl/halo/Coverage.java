package gcl.halo;

import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.GridState;
import gcl.internal.plan.BoundarySet;
import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.HaloPlanner;
import gcl.internal.plan.Indexing;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.Plan;
import gcl.memory.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The cells that the checking mode looks at in an exchange.
 *
 * @param frozen those that the solver may not write during a step
 * @param filled for each field, the offsets of the ghosts that a step fills, in ascending order
 * @param owners serves every ghost that has an owner, filled or not
 */
record Coverage(List<CopyRegion> frozen, List<long[]> filled, Owners owners) {
  /** Works out the cells of an exchange that fills ghosts. Collective. */
  static Coverage forward(GridState gridState, List<FieldSignature> signatures, Plan plan) {
    List<CopyRegion> targets = ends(plan, PeerCopies::incoming, Copy::target);
    List<CopyRegion> frozen = new ArrayList<>();
    for (int field = 0; field < signatures.size(); field++) {
      frozen.add(
          new CopyRegion(field, solversOwn(gridState, signatures.get(field)), Indexing.DIRECT));
    }
    boolean listed = gridState.lists().isPresent();
    // Particles keep their ghosts among what their layout calls owned.
    boolean mixed = listed && signatures.getFirst().layout().halo().equals(Halo.NONE);
    return new Coverage(
        mixed ? ends(plan, PeerCopies::outgoing, Copy::source) : frozen,
        IntStream.range(0, signatures.size())
            .mapToObj(field -> offsets(targets, field, signatures.get(field)))
            .toList(),
        new Owners(
            listed ? plan : widest(gridState, signatures),
            signatures,
            gridState.communicator().rank()));
  }

  /** Works out the cells of the reverse of {@code plan}, which reads ghosts and fills none. */
  static Coverage reverse(GridState gridState, List<FieldSignature> signatures, Plan plan) {
    List<PeerCopies> silent =
        plan.remote().stream().map(t -> new PeerCopies(t.peer(), List.of(), List.of())).toList();
    return new Coverage(
        ends(plan, PeerCopies::incoming, Copy::target),
        signatures.stream().map(_ -> new long[0]).toList(),
        new Owners(new Plan(List.of(), silent), signatures, gridState.communicator().rank()));
  }

  private static List<CopyRegion> ends(
      Plan plan, Function<PeerCopies, List<Copy>> direction, Function<Copy, CopyRegion> end) {
    Stream<Copy> remote = plan.remote().stream().map(direction).flatMap(List::stream);
    return Stream.concat(plan.local().stream(), remote).map(end).toList();
  }

  private static long[] offsets(List<CopyRegion> ends, int field, FieldSignature signature) {
    LongStream.Builder offsets = LongStream.builder();
    ends.stream()
        .filter(end -> end.field() == field)
        .forEach(
            end -> Image.forEach(end, (i, j, k) -> offsets.add(Image.offset(signature, i, j, k))));
    return offsets.build().sorted().toArray();
  }

  /** On a device, the step itself may set the points that lie on a wall. */
  private static Box solversOwn(GridState gridState, FieldSignature signature) {
    Layout layout = signature.layout();
    Box box = layout.owned();
    Decomposition decomposition = gridState.decomposition();
    for (Axis axis : layout.staggered()) {
      if (signature.onDevice() && !decomposition.isPeriodic(axis)) {
        box = box.intersect(box.with(axis, 1, Math.max(1, decomposition.domain().end(axis))));
      }
    }
    return box;
  }

  /** Plans all the ghost lines that every rank has allocated. */
  private static Plan widest(GridState gridState, List<FieldSignature> signatures) {
    int[] lines =
        signatures.stream()
            .map(signature -> signature.layout().halo())
            .flatMapToInt(
                halo ->
                    Stream.of(Axis.values())
                        .flatMapToInt(axis -> IntStream.of(halo.minus(axis), halo.plus(axis))))
            .toArray();
    gridState.communicator().allReduce(Span.of(lines), Reduction.MIN);
    List<GhostSpec> needs = new ArrayList<>();
    int next = 0;
    for (FieldSignature signature : signatures) {
      Halo widths = Halo.NONE;
      for (Axis axis : Axis.values()) {
        widths = widths.with(axis, lines[next], lines[next + 1]);
        next += 2;
      }
      Layout layout = signature.layout();
      needs.add(
          new GhostSpec(
              layout.axes(),
              layout.staggered(),
              widths,
              true,
              GhostSpec.EVERYWHERE,
              BoundarySet.NONE));
    }
    return HaloPlanner.plan(gridState.decomposition(), gridState.communicator().rank(), needs);
  }
}
