package gcl.halo;

import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.group.Group;
import gcl.kernel.Access;
import gcl.make.Make;
import gcl.os.Block;
import gcl.plan.Adjoint;
import gcl.plan.Need;
import gcl.plan.Operator;
import gcl.plan.Plan;
import gcl.plan.Reversal;
import gcl.plan.Traffic;
import gcl.plan.WallPlan;
import gcl.route.Home;
import gcl.route.Shape;
import gcl.route.Storage;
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
  static Blueprint agree(Blueprint forward, Reduction reduction) {
    List<Storage> fields = forward.fields();
    Blueprint.requireAgreement(
        List.of("a reverse exchange with " + reduction), fields, forward.kind());
    Optional<Adjoint> adjoint = reduction == Reduction.SUM ? adjoint(forward) : Optional.empty();
    Plan plan = adjoint.map(Adjoint::forward).orElseGet(forward.unwrapped());
    var reversal =
        new Reversal(plan, fields.stream().map(field -> field.shape().layout().axes()).toList());
    long[][] theirStarts =
        Group.of(forward.home().communicator())
            .swap(
                plan.remote().stream().mapToInt(Traffic::peer).toArray(),
                reversal.starts(),
                "planning a reverse exchange");

    List<Storage> all = new ArrayList<>(fields);
    for (int place = 0; place < fields.size(); place++) {
      all.add(tray(fields.get(place), reversal.trayCells(place)));
    }
    List<String> kind = new ArrayList<>(forward.kind());
    kind.add("in reverse");
    List<Need> needs =
        adjoint.isPresent()
            ? forward.needs()
            : forward.needs().stream().map(Need::withoutWalls).toList();
    return Blueprint.of(
            all,
            reversal.plan(theirStarts),
            List.of(reversal.folds(Operator.valueOf(reduction.name()))),
            kind,
            () -> plan)
        .with(needs, adjoint.map(signs -> signs.walls(reversal)).orElse(WallPlan.NONE));
  }

  /** Returns what the boundaries add to a sum, if there are any. */
  private static Optional<Adjoint> adjoint(Blueprint forward) {
    for (Storage field : forward.fields()) {
      if (field.shape().walls().hasFormula()) {
        throw new IllegalArgumentException(
            field
                + " has a function for a boundary, which cannot be run backwards; sum in a field"
                + " whose boundaries are of the other kinds");
      }
    }
    Home home = forward.home();
    return forward.needs().stream().allMatch(need -> need.walls().isEmpty())
        ? Optional.empty()
        : Optional.of(
            new Adjoint(home.decomposition(), home.communicator().rank(), forward.needs()));
  }

  private static Storage tray(Storage field, long cells) {
    if (cells > MOST_TRAY_CELLS) {
      throw new IllegalArgumentException(
          "%s has %d ghosts of this rank's cells, but a reverse exchange takes %d; use more ranks"
              .formatted(field, cells, MOST_TRAY_CELLS));
    }
    // A grid keeps every shape that it has seen, and lists of particles change their length.
    int step = Math.max(1, Integer.highestOneBit((int) cells) / SIZES_TO_A_DOUBLING);
    Box box = Box.of(Math.max(1, Math.ceilDiv((int) cells, step) * step), 1, 1);
    Shape like = field.shape();
    int components = like.layout().components();
    var layout = Make.layout(box, Halo.NONE, Halo.NONE, List.of(Axis.X), Set.of(), components);
    String name = field.name() + " (arriving ghosts)";
    if (like.onDevice()) {
      return new Storage(
          field.home(),
          name,
          new Shape(like.type(), layout, Access.NONE),
          field.deviceMemory().device().allocate(field + ", in reverse,", like.type(), layout));
    }
    var shape = new Shape(like.type(), layout, Access.UNCHECKED);
    Block block = Block.allocate(shape.bytes());
    return new Storage(field.home(), name, shape, block.segment(), block::close);
  }
}
