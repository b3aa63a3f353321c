package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.topology.Direction;
import gcl.internal.topology.Seam;
import java.util.ArrayList;
import java.util.List;

/**
 * One region that goes from one rank's field to a region in another's, or its own. The nth cell in
 * the source's order goes to the nth in the target's, so a copy can turn or mirror its box. Only
 * copies within a rank may have another operator than {@link Operator#REPLACE}.
 *
 * @param factors the 1, -1 or 0 that each component is to be multiplied by, or none if all are 1. A
 *     device's kernels leave that to the {@link DeviceSigns}
 */
public record Copy(CopyRegion source, CopyRegion target, Operator operator, List<Integer> factors) {
  /** What a copy does to a value of its target. All but the first match {@code Reduction}'s. */
  public enum Operator {
    REPLACE,
    SUM,
    PRODUCT,
    MIN,
    MAX
  }

  /** Describes a copy with no factors. */
  public Copy(CopyRegion source, CopyRegion target, Operator operator) {
    this(source, target, operator, List.of());
  }

  /** Describes a plain copy. */
  public Copy(CopyRegion source, CopyRegion target) {
    this(source, target, Operator.REPLACE);
  }

  /** Returns the copy that fills a seam's box along these axes, within the field in place 0. */
  static Copy of(Seam seam, List<Axis> fastestFirst) {
    List<Direction> order = Direction.ascending(fastestFirst);
    List<Direction> turned = order.stream().map(seam.map()::apply).toList();
    return new Copy(new CopyRegion(0, seam.source(), turned), new CopyRegion(0, seam.box(), order));
  }

  /** Returns the sender's box. */
  public Box from() {
    return source.box();
  }

  /** Returns the receiver's box. */
  public Box to() {
    return target.box();
  }

  /** Returns whether the target's old values take part. */
  public boolean combines() {
    return operator != Operator.REPLACE;
  }

  /** Returns this copy between the fields in other places. */
  public Copy between(int sourceField, int targetField) {
    return new Copy(source.in(sourceField), target.in(targetField), operator, factors);
  }

  /** Returns the source's axis that runs as one of the target's does. */
  public Axis sourceAxis(Axis ofTarget) {
    int loop = target.order().stream().map(Direction::axis).toList().indexOf(ofTarget);
    return loop < 0 ? ofTarget : source.order().get(loop).axis();
  }

  /** Returns this copy of whole cells for just one of their components. */
  Copy ofComponent(int component) {
    var one = Components.only(component);
    int factor = factors.isEmpty() ? 1 : factors.get(component);
    return new Copy(
        source.with(one), target.with(one), operator, factor == 1 ? List.of() : List.of(factor));
  }

  Copy times(List<Integer> others) {
    return new Copy(source, target, operator, others);
  }

  /**
   * Returns the copy the other way, within one field. It too goes up its target's axes, so that all
   * copies into the same cells visit them in the same order.
   */
  Copy reversed() {
    List<Axis> sourceAxes = source.order().stream().map(Direction::axis).toList();
    List<Direction> turned = new ArrayList<>();
    for (Direction way : target.order()) {
      int loop = sourceAxes.indexOf(way.axis());
      turned.add(
          new Direction(target.order().get(loop).axis(), source.order().get(loop).descending()));
    }
    return new Copy(target.inOrder(turned), source.inOrder(target.order()));
  }

  /** Returns the part that {@link CopyRegion#slice} gives at both ends. */
  Copy slice(int loop, int begin, int end) {
    return new Copy(
        source.slice(loop, begin, end), target.slice(loop, begin, end), operator, factors);
  }
}
