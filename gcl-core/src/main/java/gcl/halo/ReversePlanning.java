package gcl.halo;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import gcl.internal.checking.CheckedCells;
import gcl.internal.exchange.ExchangePlan;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.kernel.Access;
import gcl.internal.os.NativeBuffer;
import gcl.internal.plan.Adjoint;
import gcl.internal.plan.Blocks;
import gcl.internal.plan.BoundaryPlan;
import gcl.internal.plan.Copy.Operator;
import gcl.internal.plan.DeviceSigns;
import gcl.internal.plan.Fill;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.Plan;
import gcl.internal.plan.Reversal;
import gcl.internal.runtime.PeerSetup;
import gcl.memory.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Plans an exchange in reverse, as {@link Reversal} describes it. */
final class ReversePlanning {
  private static final int MOST_STAGED_CELLS = 1 << 30;
  private static final int SIZES_TO_A_DOUBLING = 8;

  private ReversePlanning() {}

  /** Collective. The plan's fields are the forward one's, and then their new staging buffers. */
  static ExchangePlan plan(HaloPattern forward, Operator operator) {
    List<FieldStorage> fields =
        forward.agreed(List.of("a reverse exchange with " + operator)).fields();
    Optional<Blocks> adjointOn =
        operator == Operator.SUM ? forward.space().blocks() : Optional.empty();
    if (adjointOn.isPresent()) {
      requireNoFormula(fields);
    }
    Plan direct =
        adjointOn
            .map(blocks -> Adjoint.forward(blocks, forward.specsOfFields(), forward.sources()))
            .orElseGet(forward::direct);
    if (operator == Operator.PRODUCT
        && forward.space().blocks().filter(all -> !all.connectivity().isPlain()).isPresent()) {
      requireNoVector(fields);
    }
    List<Layout> layouts = fields.stream().map(field -> field.signature().layout()).toList();
    List<List<Fill>> clearing =
        adjointOn
            .map(blocks -> Adjoint.clearing(blocks, forward.specs(), direct, layouts))
            .orElse(List.of());
    var reversal = new Reversal(direct, fields.size());
    if (operator == Operator.REPLACE) {
      requireOneGhostEach(forward, reversal, direct);
    }
    long[][] theirStarts =
        new PeerSetup(forward.communicator(), "planning a reverse exchange")
            .swap(direct.peers(), reversal.starts());
    Plan plan =
        reversal
            .plan(theirStarts)
            .with(
                List.of(reversal.combines(operator)),
                new BoundaryPlan(List.of(), DeviceSigns.onStaged(reversal), clearing, List.of()));

    List<FieldStorage> all = new ArrayList<>(fields);
    for (int place = 0; place < fields.size(); place++) {
      all.add(staging(fields.get(place), reversal.stagedCells(place)));
    }
    List<GhostSpec> moved =
        adjointOn.isPresent()
            ? forward.specs()
            : forward.specs().stream().map(GhostSpec::withoutBoundaries).toList();
    String name = forward.name("the reverse exchange");
    return new ExchangePlan(
        ExchangePlan.Kind.REVERSE,
        forward.communicator(),
        name,
        all,
        forward.holds(name, moved, true),
        plan,
        forward.kinds(),
        () -> CheckedCells.ofReverse(fields, direct));
  }

  private static void requireOneGhostEach(HaloPattern forward, Reversal reversal, Plan direct) {
    boolean hasDuplicates =
        forward.space().blocks().isPresent()
            && direct.arriving().stream()
                .anyMatch(
                    copy ->
                        !copy.to()
                            .intersect(
                                forward
                                    .fields()
                                    .get(copy.target().field())
                                    .signature()
                                    .layout()
                                    .owned())
                            .isEmpty());
    if (forward.communicator().any(hasDuplicates || reversal.hasSharedOwners())) {
      throw new IllegalArgumentException(
          forward.name("the exchange")
              + " has several copies of some values, so none can replace its owner's; give each component one offset with Ghosts.at, on a grid with no fold or poles, or combine them with reverse(reduction)");
    }
  }

  private static void requireNoFormula(List<FieldStorage> fields) {
    for (FieldStorage field : fields) {
      if (field.signature().boundaries().hasFormula()) {
        throw new IllegalArgumentException(
            field
                + " has a function for a boundary, which cannot be run backwards; sum in a field"
                + " whose boundaries are of the other kinds");
      }
    }
  }

  private static void requireNoVector(List<FieldStorage> fields) {
    for (FieldStorage field : fields) {
      if (!field.signature().vector().isEmpty()) {
        throw new IllegalArgumentException(
            field
                + " is a vector, whose product across a seam has no one sign; multiply in a field with no vector()");
      }
    }
  }

  private static FieldStorage staging(FieldStorage field, long cells) {
    if (cells > MOST_STAGED_CELLS) {
      throw new IllegalArgumentException(
          "%s has %d ghosts of this rank's cells, but a reverse exchange takes %d; use more ranks"
              .formatted(field, cells, MOST_STAGED_CELLS));
    }
    // A grid keeps every shape that it has seen, and lists of particles change their length.
    int step = Math.max(1, Integer.highestOneBit((int) cells) / SIZES_TO_A_DOUBLING);
    Box box = Box.of(Math.max(1, Math.ceilDiv((int) cells, step) * step), 1, 1);
    FieldSignature like = field.signature();
    int components = like.layout().isPlanar() ? 1 : like.layout().components();
    var layout = new Layout(box, Halo.NONE, Halo.NONE, List.of(Axis.X), Points.CENTRES, components);
    String name = field.name() + " (arriving ghosts)";
    if (like.onDevice()) {
      return new FieldStorage(
          field.gridState(),
          name,
          new FieldSignature(like.type(), layout, Access.NONE),
          field.deviceMemory().device().allocate(field + ", in reverse,", like.type(), layout));
    }
    var signature = new FieldSignature(like.type(), layout, Access.UNCHECKED);
    NativeBuffer block = NativeBuffer.allocate(signature.bytes());
    return new FieldStorage(field.gridState(), name, signature, block.segment(), block::close);
  }
}
