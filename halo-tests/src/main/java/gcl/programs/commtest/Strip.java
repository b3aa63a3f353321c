package gcl.programs.commtest;

import gcl.comm.Span;
import gcl.geometry.Box;
import gcl.programs.Precision;

/** A box of cells that the reference exchange sends or receives, with its buffer. */
final class Strip {
  final Box box;
  // The array of the other precision is empty.
  final double[] doubles;
  final float[] floats;
  final Span buffer;

  Strip(Box box, Precision precision) {
    int cells = Math.toIntExact(box.cells());
    boolean single = precision == Precision.SINGLE;
    this.box = box;
    this.doubles = new double[single ? 0 : cells];
    this.floats = new float[single ? cells : 0];
    this.buffer = single ? Span.of(floats) : Span.of(doubles);
  }
}
