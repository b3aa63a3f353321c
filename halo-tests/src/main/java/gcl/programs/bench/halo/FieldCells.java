package gcl.programs.bench.halo;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.memory.Layout;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Fills, rewrites and checks one field's memory, in the order in which it lies. */
final class FieldCells {
  private static final int POISON = -1;

  private final MemorySegment memory;
  private final int number;
  private final int valueBytes;

  // For each axis, fastest first.
  private final int[] first = new int[3];
  private final int[] owned = new int[3];
  private final int[] halo = new int[3];
  private final int[] period = new int[3];

  /** Takes the memory of the field that has {@code number} others before it. */
  FieldCells(Workload workload, Layout layout, MemorySegment memory, int number) {
    this.memory = memory;
    this.number = number;
    this.valueBytes = workload.type().bytes();
    Box box = layout.owned();
    List<Axis> axes = layout.axes();
    for (int n = 0; n < 3; n++) {
      halo[n] = workload.halo().minus(axes.get(n));
      first[n] = box.begin(axes.get(n)) - halo[n];
      owned[n] = box.size(axes.get(n));
      period[n] = workload.cells(axes.get(n));
    }
  }

  /** Gives the cells that are sent values that depend on their position, and poisons the ghosts. */
  void fill(int salt) {
    visit(
        (at, i, j, k) ->
            write(
                at,
                isOwned(0, i) && isOwned(1, j) && isOwned(2, k) ? value(salt, i, j, k) : POISON));
  }

  /** Returns how many of the cells that {@link #fill} set are wrong after an exchange. */
  long countWrong(int salt) {
    long[] wrong = {0};
    visit(
        (at, i, j, k) -> {
          int expected = value(salt, i, j, k);
          if (read(at) != expected || read(at + valueBytes - Integer.BYTES) != expected) {
            wrong[0]++;
          }
        });
    return wrong[0];
  }

  /** Changes the cells that are sent, as a solver's step would. */
  void rewriteRim() {
    for (int k = halo[2]; k < halo[2] + owned[2]; k++) {
      for (int j = halo[1]; j < halo[1] + owned[1]; j++) {
        long row = offset(halo[0], j, k);
        if (isDeep(1, j) && isDeep(2, k) && owned[0] > 2 * halo[0]) {
          increment(row, halo[0]);
          increment(row + (long) (owned[0] - halo[0]) * valueBytes, halo[0]);
        } else {
          increment(row, owned[0]);
        }
      }
    }
  }

  private interface CellVisitor {
    void visit(long at, int i, int j, int k);
  }

  /** Visits the rim and the ghosts, by their positions in memory. */
  private void visit(CellVisitor visitor) {
    for (int k = 0; k < owned[2] + 2 * halo[2]; k++) {
      for (int j = 0; j < owned[1] + 2 * halo[1]; j++) {
        boolean hollow = isDeep(1, j) && isDeep(2, k);
        for (int i = 0; i < owned[0] + 2 * halo[0]; i++) {
          if (hollow && isDeep(0, i)) {
            i = owned[0] - 1;
          } else {
            visitor.visit(offset(i, j, k), i, j, k);
          }
        }
      }
    }
  }

  /** Constant strides keep this quick, so that a shared cache loses little between two steps. */
  private void increment(long start, int values) {
    if (valueBytes == Long.BYTES) {
      for (int n = 0; n < values; n++) {
        long at = start + (long) n * Long.BYTES;
        memory.set(JAVA_LONG_UNALIGNED, at, memory.get(JAVA_LONG_UNALIGNED, at) + 1);
      }
    } else {
      for (int n = 0; n < values; n++) {
        long at = start + (long) n * Integer.BYTES;
        memory.set(JAVA_INT_UNALIGNED, at, read(at) + 1);
      }
    }
  }

  private int value(int salt, int i, int j, int k) {
    long index =
        (((long) number * period[2] + global(2, k)) * period[1] + global(1, j)) * period[0]
            + global(0, i);
    return (int) ((index * 31 + salt) % Integer.MAX_VALUE);
  }

  private int global(int axis, int at) {
    return Math.floorMod(first[axis] + at, period[axis]);
  }

  private boolean isOwned(int axis, int at) {
    return at >= halo[axis] && at < halo[axis] + owned[axis];
  }

  private boolean isDeep(int axis, int at) {
    return at >= 2 * halo[axis] && at < owned[axis];
  }

  private long offset(int i, int j, int k) {
    return (((long) k * (owned[1] + 2 * halo[1]) + j) * (owned[0] + 2 * halo[0]) + i) * valueBytes;
  }

  private int read(long at) {
    return memory.get(JAVA_INT_UNALIGNED, at);
  }

  private void write(long at, int value) {
    memory.set(JAVA_INT_UNALIGNED, at, value);
    memory.set(JAVA_INT_UNALIGNED, at + valueBytes - Integer.BYTES, value);
  }
}
