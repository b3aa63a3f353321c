package gcl.internal.field;

import gcl.geometry.Axis;
import gcl.internal.kernel.Access;
import gcl.internal.plan.BoundaryRule;
import gcl.internal.plan.BoundarySet;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.Fill;
import gcl.internal.plan.Plan;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * All that a compiled plan assumes of a field. A plan fits any field of the same shape.
 *
 * @param vector the direction of each component, or none for a scalar
 * @param fillValue stands for the points that no rank owns
 */
public record FieldSignature(
    ScalarType type,
    Layout layout,
    Access access,
    BoundarySet boundaries,
    List<Axis> vector,
    double fillValue) {
  /** Describes a scalar with no boundaries. */
  public FieldSignature(ScalarType type, Layout layout, Access access) {
    this(type, layout, access, BoundarySet.NONE, List.of(), 0);
  }

  /** Returns the size of the field's memory. */
  public long bytes() {
    return layout.length() * type.bytes();
  }

  /** Returns the size of a cell. */
  public long cellBytes() {
    return (long) layout.components() * type.bytes();
  }

  /** Returns the size of as much of a cell as is adjacent: all of it, or one planar component. */
  public long runBytes() {
    return layout.isPlanar() ? type.bytes() : cellBytes();
  }

  /** Returns a plan for whole cells as one that takes planar components one by one. */
  public Plan byPlanes(Plan plan) {
    return layout.isPlanar() ? Plan.ofComponents(layout.components(), _ -> plan) : plan;
  }

  /** Returns whether the field lies on a device. */
  public boolean onDevice() {
    return access.equals(Access.NONE);
  }

  /** Returns whether another shape differs from this in nothing but what its ghosts get. */
  boolean holdsCellsLike(FieldSignature other) {
    return type == other.type && layout.equals(other.layout) && access.equals(other.access);
  }

  /** Returns the fills that give a value to points that no rank owns. */
  public Stream<Fill> fills(CopyRegion gap, double value) {
    var rule = BoundaryRule.of(BoundaryRule.Kind.FIXED, value);
    return IntStream.range(0, layout.components())
        .boxed()
        .flatMap(component -> Fill.inPlace(gap.field(), component, gap.box(), rule).stream());
  }

  /** Returns the size of a region of this field. */
  public long bytes(CopyRegion region) {
    return region.box().cells() * region.components().count(layout) * type.bytes();
  }

  @Override
  public String toString() {
    String owner = onDevice() ? "a device's" : access.checked() ? "the user's" : "the grid's";
    return "%s, %s%s%s%s, in %s memory"
        .formatted(
            type,
            layout,
            vector.isEmpty() ? "" : ", a vector along " + vector,
            boundaries,
            fillValue == 0 ? "" : ", the fill value " + fillValue,
            owner);
  }
}
