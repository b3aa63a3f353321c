package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import java.util.List;
import java.util.stream.Stream;

/**
 * One region that goes from one rank's field to a region of the same size in another's, or its own.
 * Only copies within a rank may have another operator than {@link Operator#REPLACE}; those are
 * called folds.
 */
public record Copy(CopyRegion source, CopyRegion target, Operator operator) {
  /** Describes a plain copy. */
  public Copy(CopyRegion source, CopyRegion target) {
    this(source, target, Operator.REPLACE);
  }

  /** Describes a plain copy between two boxes of the field at this place in the exchange. */
  public Copy(int field, Box from, Box to) {
    this(new CopyRegion(field, from, Indexing.DIRECT), new CopyRegion(field, to, Indexing.DIRECT));
  }

  /** Returns the place of the sender's field. */
  public int field() {
    return source.field();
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
  public boolean folds() {
    return operator != Operator.REPLACE;
  }

  /** Returns all three axes in the order that the cells are walked, given the sending field's. */
  public List<Axis> order(List<Axis> fieldAxes) {
    List<Axis> own =
        source.indexing() instanceof Indexing.Packed packed ? packed.axes() : fieldAxes;
    return Stream.concat(own.stream(), Stream.of(Axis.values())).distinct().toList();
  }

  /** Returns this copy with its target in the field at another place. */
  public Copy into(int field) {
    return new Copy(source, target.in(field), operator);
  }

  /** Returns the part whose sending cells lie from {@code begin} up to {@code end} on an axis. */
  Copy slice(Axis axis, int begin, int end) {
    int shift = to().begin(axis) - from().begin(axis);
    return new Copy(
        source.with(from().with(axis, begin, end)),
        target.with(to().with(axis, begin + shift, end + shift)),
        operator);
  }
}
