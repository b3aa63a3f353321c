package gcl.programs.commtest;

import gcl.comm.Span;
import gcl.geometry.Box;

/** A box of cells that the reference exchange sends or receives, with its buffer. */
final class Strip {
  private final Box box;
  private final boolean single;
  private final double[] doubles;
  private final float[] floats;
  private final Span buffer;

  Strip(Box box, Precision precision) {
    int cells = Math.toIntExact(box.cells());
    this.box = box;
    this.single = precision == Precision.SINGLE;
    this.doubles = new double[single ? 0 : cells];
    this.floats = new float[single ? cells : 0];
    this.buffer = single ? Span.of(floats) : Span.of(doubles);
  }

  Span buffer() {
    return buffer;
  }

  void pack(Tracer tracer) {
    int n = 0;
    for (int k = box.z0(); k < box.z1(); k++) {
      for (int j = box.y0(); j < box.y1(); j++) {
        for (int i = box.x0(); i < box.x1(); i++) {
          if (single) {
            floats[n++] = (float) tracer.get(i, j, k);
          } else {
            doubles[n++] = tracer.get(i, j, k);
          }
        }
      }
    }
  }

  void unpack(Tracer tracer) {
    int n = 0;
    for (int k = box.z0(); k < box.z1(); k++) {
      for (int j = box.y0(); j < box.y1(); j++) {
        for (int i = box.x0(); i < box.x1(); i++) {
          tracer.set(i, j, k, single ? floats[n++] : doubles[n++]);
        }
      }
    }
  }
}
