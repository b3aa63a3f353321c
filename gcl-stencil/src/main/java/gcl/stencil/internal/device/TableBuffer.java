package gcl.stencil.internal.device;

import gcl.internal.spi.DeviceMemory;
import gcl.stencil.internal.graph.Input;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Type;
import gcl.stencil.internal.graph.Uniforms;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's tables, and the numbers that its parameters have no room for, as 64-bit words on its
 * device. An array is its length and then its elements. An element that is an array is the place of
 * that. The words are uploaded only when one has changed.
 */
final class TableBuffer {
  /** The place of an array of no elements. Its length also reads as the place of this array. */
  static final int EMPTY_ARRAY = 0;

  /** Where a kernel writes a {@link Fault}. */
  static final int FAULT = 1;

  static final int FIRST_NUMBER = 2;

  private static final Input ELEMENT = new Input.Element();

  private final DeviceResources resources;
  private final Uniforms uniforms;
  private final List<Node> numbers;
  private final List<Node> tables;
  private final long[] places;

  /** For each table and each of its dimensions, the length of the shortest array. */
  private final int[][] shortest;

  private long[] words;
  private int length;
  private boolean changed;
  private DeviceMemory memory;

  /** The words that {@link #memory} has room for. */
  private int capacity;

  TableBuffer(DeviceResources resources, Uniforms uniforms, KernelParameters parameters) {
    this.resources = resources;
    this.uniforms = uniforms;
    numbers = parameters.stored();
    tables =
        Stream.concat(parameters.passed().stream(), numbers.stream())
            .filter(node -> node.type() == Type.OBJECT)
            .toList();
    places = new long[tables.size()];
    shortest = tables.stream().map(table -> new int[dimensions(table)]).toArray(int[][]::new);
    words = new long[FIRST_NUMBER + numbers.size()];
    memory = resources.allocate(this, words.length);
    capacity = words.length;
  }

  /** Brings the device up to the uniform values as they were last read. A change waits for it. */
  void update() {
    length = FIRST_NUMBER + numbers.size();
    for (int n = 0; n < tables.size(); n++) {
      Arrays.fill(shortest[n], Integer.MAX_VALUE);
      places[n] = append(uniforms.object(tables.get(n)), shortest[n], 0);
    }
    for (int n = 0; n < numbers.size(); n++) {
      put(FIRST_NUMBER + n, bits(numbers.get(n)));
    }
    if (words.length > capacity) {
      memory = resources.allocate(this, words.length);
      capacity = words.length;
    }
    if (changed) {
      memory.upload(MemorySegment.ofArray(words));
      changed = false;
    }
  }

  DeviceMemory memory() {
    return memory;
  }

  /** Returns a uniform number, or the place of a table. */
  long bits(Node uniform) {
    return uniform.type() == Type.OBJECT
        ? places[tables.indexOf(uniform)]
        : uniforms.number(uniform);
  }

  /** Returns how many elements all arrays have at least, along one of a table's dimensions. */
  int shortest(Node table, int dimension) {
    return shortest[tables.indexOf(table)][dimension];
  }

  /** Waits for the device, and returns and clears the code of a fault, or 0. */
  long takeFault() {
    long[] code = new long[1];
    memory.download((long) FAULT * Long.BYTES, MemorySegment.ofArray(code));
    if (code[0] != 0) {
      memory.upload(MemorySegment.ofArray(new long[1]), (long) FAULT * Long.BYTES);
    }
    return code[0];
  }

  private int append(@Nullable Object array, int[] least, int dimension) {
    int count = array == null ? 0 : Array.getLength(array);
    least[dimension] = Math.min(least[dimension], count);
    int place = length;
    length = Math.addExact(length, 1 + count);
    if (length > words.length) {
      words = Arrays.copyOf(words, Math.max(length, words.length + words.length / 2));
      changed = true;
    }
    put(place, count);
    for (int n = 0; n < count; n++) {
      put(
          place + 1 + n,
          array instanceof Object[] rows
              ? append(rows[n], least, dimension + 1)
              : ELEMENT.number(array, n));
    }
    return place;
  }

  private void put(int place, long word) {
    changed |= words[place] != word;
    words[place] = word;
  }

  private int dimensions(Node table) {
    int count = 0;
    for (Class<?> type = Objects.requireNonNull(uniforms.object(table)).getClass();
        type.isArray();
        type = type.componentType()) {
      count++;
    }
    return count;
  }
}
