package gcl.global;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.DeviceField;
import gcl.grid.GridField;
import gcl.kernel.Access;
import gcl.kernel.Kernel;
import gcl.kernel.Move;
import gcl.kernel.Walk;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import gcl.os.Block;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a box of any field in batches, so that a reduction is one loop over an array whatever the
 * type, layout and memory. A batch holds a {@code long} field's own values, and of all others the
 * bits of the equal {@code double}s.
 */
final class Values implements AutoCloseable {
  /** In place of a component: all of them, one after the other. */
  static final int ALL = -1;

  private static final int BATCH = 256;
  private static final VarHandle FLOATS = view(float[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle SHORTS = view(short[].class);

  final long[] batch = new long[BATCH];

  private final ScalarType type;
  private final int size;
  private final @Nullable Block download;
  private final MemorySegment memory;
  private final byte[] narrow;
  private final MemorySegment landing;

  // The box as nested loops, the fastest first, with strides in bytes.
  private final long[] counts = {1, 1, 1, 1};
  private final long[] strides = new long[4];
  private final long[] indices = new long[4];
  private final @Nullable Kernel gatherer;
  private long offset;
  private long left;

  /** Walks the components of a cell, and then the field's axes in {@code order}. */
  Values(GridField field, Box box, int component, List<Axis> order) {
    Layout layout = field.layout();
    type = field.type();
    size = type.bytes();
    narrow = new byte[size == Long.BYTES ? 0 : BATCH * size];
    landing = size == Long.BYTES ? MemorySegment.ofArray(batch) : MemorySegment.ofArray(narrow);
    if (field instanceof DeviceField distant) {
      download = fetch(distant);
      memory = download.segment();
    } else {
      download = null;
      memory = field.segment();
    }

    counts[0] = component == ALL ? layout.components() : 1;
    strides[0] = size;
    left = box.cells() * counts[0];
    int loop = 0;
    for (Axis axis : order) {
      long stride = layout.stride(axis) * size;
      if (counts[loop] == 1) {
        strides[loop] = stride;
      } else if (counts[loop] * strides[loop] != stride) {
        strides[++loop] = stride;
      }
      counts[loop] *= box.size(axis);
    }
    if (left > 0) {
      offset = (layout.index(box.x0(), box.y0(), box.z0()) + Math.max(component, 0)) * size;
    }
    gatherer =
        strides[0] == size
            ? null
            : Kernel.of(strided(BATCH, 0), Access.checked(memory), Access.checked(landing));
  }

  /** Returns whether a batch holds {@code long} values, rather than bits. */
  boolean areLongs() {
    return type == ScalarType.LONG;
  }

  /** Fills the batch, and returns its length. Only the last is not full, and then comes 0. */
  int next() {
    int length = (int) Math.min(left, BATCH);
    left -= length;
    for (int filled = 0; filled < length; ) {
      int run = (int) Math.min(length - filled, counts[0] - indices[0]);
      if (gatherer == null) {
        MemorySegment.copy(memory, offset, landing, (long) filled * size, (long) run * size);
      } else {
        gatherer.copy(strided(run, filled), memory, landing);
      }
      filled += run;
      advance(run);
    }
    if (size < Long.BYTES) {
      widen(length);
    }
    return length;
  }

  @Override
  public void close() {
    if (download != null) {
      download.close();
    }
  }

  private Move strided(int values, int filled) {
    return new Move(
        size,
        values,
        1,
        new Walk(offset, strides[0], 0, 0),
        new Walk((long) filled * size, size, 0, 0));
  }

  private void advance(int run) {
    indices[0] += run;
    offset += run * strides[0];
    for (int loop = 0; loop < counts.length - 1 && indices[loop] == counts[loop]; loop++) {
      offset += strides[loop + 1] - counts[loop] * strides[loop];
      indices[loop] = 0;
      indices[loop + 1]++;
    }
  }

  private void widen(int length) {
    for (int n = 0; n < length; n++) {
      double value;
      if (type == ScalarType.FLOAT) {
        value = (float) FLOATS.get(narrow, n * Float.BYTES);
      } else if (type == ScalarType.INT) {
        value = (int) INTS.get(narrow, n * Integer.BYTES);
      } else {
        value = type == ScalarType.SHORT ? (short) SHORTS.get(narrow, n * Short.BYTES) : narrow[n];
      }
      batch[n] = Double.doubleToRawLongBits(value);
    }
  }

  private static Block fetch(DeviceField field) {
    Block block = Block.allocate(field.layout().length() * field.type().bytes());
    try {
      field.download(block.segment());
      return block;
    } catch (RuntimeException e) {
      block.close();
      throw e;
    }
  }

  private static VarHandle view(Class<?> array) {
    return MethodHandles.byteArrayViewVarHandle(array, ByteOrder.nativeOrder());
  }
}
