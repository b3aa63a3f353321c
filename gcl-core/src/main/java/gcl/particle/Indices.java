package gcl.particle;

import gcl.internal.os.Bytes;
import java.util.Arrays;

/** A growing list of ints, with no boxes. */
final class Indices {
  private int[] values = new int[16];
  private int size;

  void add(int value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, (int) Math.min(2L * size, Bytes.LONGEST_ARRAY));
    }
    values[size++] = value;
  }

  int[] toArray() {
    return Arrays.copyOf(values, size);
  }
}
