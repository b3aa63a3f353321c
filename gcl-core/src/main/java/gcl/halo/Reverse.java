package gcl.halo;

import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridState;
import gcl.internal.kernel.Access;
import gcl.internal.os.NativeBuffer;
import gcl.internal.plan.Adjoint;
import gcl.internal.plan.BoundaryPlan;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.Operator;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.Plan;
import gcl.internal.plan.Reversal;
import gcl.internal.runtime.Group;
import gcl.memory.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes the blueprint of an exchange in reverse, as {@link Reversal} describes it. */
final class Reverse {
  private static final int MOST_TRAY_CELLS = 1 << 30;
  private static final int SIZES_TO_A_DOUBLING = 8;

  private Reverse() {}

  /** Collective. The blueprint's fields are the forward one's, and then their new trays. */
  static ExchangePlan agree(ExchangePlan forward, Reduction reduction) {
    List<FieldStorage> fields = forward.fields();
    ExchangePlan.requireAgreement(
        List.of("a reverse exchange with " + reduction), fields, forward.kind());
    Optional<Adjoint> adjoint = reduction == Reduction.SUM ? adjoint(forward) : Optional.empty();
    Plan plan = adjoint.map(Adjoint::forward).orElseGet(forward.unwrapped());
    var reversal =
        new Reversal(
            plan, fields.stream().map(field -> field.signature().layout().axes()).toList());
    long[][] theirStarts =
        Group.of(forward.gridState().communicator())
            .swap(
                plan.remote().stream().mapToInt(PeerCopies::peer).toArray(),
                reversal.starts(),
                "planning a reverse exchange");

    List<FieldStorage> all = new ArrayList<>(fields);
    for (int place = 0; place < fields.size(); place++) {
      all.add(tray(fields.get(place), reversal.trayCells(place)));
    }
    List<String> kind = new ArrayList<>(forward.kind());
    kind.add("in reverse");
    List<GhostSpec> needs =
        adjoint.isPresent()
            ? forward.needs()
            : forward.needs().stream().map(GhostSpec::withoutWalls).toList();
    return ExchangePlan.of(
            all,
            reversal.plan(theirStarts),
            List.of(reversal.folds(Operator.valueOf(reduction.name()))),
            kind,
            () -> plan)
        .with(needs, adjoint.map(signs -> signs.walls(reversal)).orElse(BoundaryPlan.NONE));
  }

  /** Returns what the boundaries add to a sum, if there are any. */
  private static Optional<Adjoint> adjoint(ExchangePlan forward) {
    for (FieldStorage field : forward.fields()) {
      if (field.signature().walls().hasFormula()) {
        throw new IllegalArgumentException(
            field
                + " has a function for a boundary, which cannot be run backwards; sum in a field"
                + " whose boundaries are of the other kinds");
      }
    }
    GridState gridState = forward.gridState();
    return forward.needs().stream().allMatch(need -> need.walls().isEmpty())
        ? Optional.empty()
        : Optional.of(
            new Adjoint(
                gridState.decomposition(), gridState.communicator().rank(), forward.needs()));
  }

  private static FieldStorage tray(FieldStorage field, long cells) {
    if (cells > MOST_TRAY_CELLS) {
      throw new IllegalArgumentException(
          "%s has %d ghosts of this rank's cells, but a reverse exchange takes %d; use more ranks"
              .formatted(field, cells, MOST_TRAY_CELLS));
    }
    // A grid keeps every shape that it has seen, and lists of particles change their length.
    int step = Math.max(1, Integer.highestOneBit((int) cells) / SIZES_TO_A_DOUBLING);
    Box box = Box.of(Math.max(1, Math.ceilDiv((int) cells, step) * step), 1, 1);
    FieldSignature like = field.signature();
    int components = like.layout().components();
    var layout = new Layout(box, Halo.NONE, Halo.NONE, List.of(Axis.X), Set.of(), components);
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
