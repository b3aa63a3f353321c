package gcl.global;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Halo;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.memory.ScalarType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A random field, apart from how it is decomposed and laid out. Its values follow from their
 * places. All ranks draw the same numbers.
 */
record Sample(
    List<Integer> cells,
    List<Axis> periodic,
    List<Axis> axes,
    List<Axis> staggered,
    int components,
    ScalarType type,
    Spread spread,
    long seed) {
  private static final byte POISON = 0x7b;
  private static final double[] ODD = {
    Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };

  /** What the values are like. */
  enum Spread {
    SMOOTH,
    TIES,
    ZEROS,
    WIDE,
    SOME_NOT_FINITE
  }

  static Sample draw(Random random, int longestAxis) {
    int longest = random.nextInt(4) == 0 ? longestAxis : 5;
    List<Integer> cells = random.ints(random.nextInt(1, 4), 1, longest + 1).boxed().toList();
    List<Axis> all = List.of(Axis.values()).subList(0, cells.size());
    Axis kept = pick(random, all);
    List<Axis> axes = all.stream().filter(a -> a == kept || random.nextInt(4) > 0).toList();
    return new Sample(
            cells,
            all.stream().filter(_ -> random.nextBoolean()).toList(),
            axes,
            axes.stream().filter(_ -> random.nextInt(3) == 0).toList(),
            pick(random, List.of(1, 1, 2, 3, 9)),
            ScalarType.DOUBLE,
            Spread.SMOOTH,
            0)
        .withOtherValues(random);
  }

  /** Returns a field at the same points. */
  Sample withOtherValues(Random random) {
    return new Sample(
        cells,
        periodic,
        axes,
        staggered,
        components,
        random.nextInt(3) == 0 ? ScalarType.DOUBLE : pick(random, List.of(ScalarType.values())),
        pick(random, List.of(Spread.values())),
        random.nextLong());
  }

  /** Opens a grid with a random process grid and random cuts, which often leave ranks empty. */
  Grid open(Communicator comm, Random random) {
    GridSpec spec =
        switch (cells.size()) {
          case 1 -> Grid.of(cells.get(0));
          case 2 -> Grid.of(cells.get(0), cells.get(1));
          default -> Grid.of(cells.get(0), cells.get(1), cells.get(2));
        };
    int[] parts = {1, 1, 1};
    for (int left = comm.size(), factor = 2; left > 1; ) {
      if (left % factor == 0) {
        parts[random.nextInt(cells.size())] *= factor;
        left /= factor;
      } else {
        factor++;
      }
    }
    for (int n = 0; n < cells.size(); n++) {
      int[] cuts = random.ints(parts[n] + 1, 0, cells.get(n) + 1).sorted().toArray();
      cuts[0] = 0;
      cuts[parts[n]] = cells.get(n);
      spec =
          spec.split(
              List.of(X, Y, Z).get(n),
              IntStream.range(0, parts[n]).map(p -> cuts[p + 1] - cuts[p]).toArray());
    }
    return spec.periodic(periodic.toArray(Axis[]::new)).open(comm);
  }

  /** Describes a field of random axis order and halo, which each rank pads in its own way. */
  FieldSpec describe(Grid grid, Random random) {
    List<Axis> order = new ArrayList<>(axes);
    Collections.shuffle(order, random);
    return grid.field("f")
        .axes(order.toArray(Axis[]::new))
        .staggered(staggered.toArray(Axis[]::new))
        .components(components)
        .halo(random.nextInt(3))
        .padding(Halo.of(random.nextInt(2) * (grid.communicator().rank() % 2)));
  }

  /** Creates a field of poison: in the grid's memory (0), an array (1) or a segment (2). */
  GridField create(FieldSpec spec, int memory) {
    int bytes = (int) spec.layout().length() * type.bytes();
    if (memory > 0) {
      spec = memory == 1 ? spec.in(new byte[bytes]) : spec.in(Arena.ofAuto().allocate(bytes));
    }
    GridField field = spec.of(type);
    field.segment().fill(POISON);
    return field;
  }

  /** Fills the owned points, but not on a rank with no cells along an axis that the field lacks. */
  GridField fill(GridField field) {
    for (Axis axis : List.of(X, Y, Z)) {
      if (!axes.contains(axis) && field.grid().owned().size(axis) == 0) {
        return field;
      }
    }
    write(field, field.segment());
    return field;
  }

  /** Returns what the field's memory should hold once all its owned points are filled. */
  byte[] filled(GridField field) {
    MemorySegment memory = MemorySegment.ofArray(new byte[(int) field.segment().byteSize()]);
    write(field, memory.fill(POISON));
    return memory.toArray(JAVA_BYTE);
  }

  /** Returns a {@link Double} for a floating-point type, and otherwise a {@link Long}. */
  Number value(int i, int j, int k, int component) {
    var random = new SplittableRandom(seed + ((k * 1009L + j) * 1009 + i) * 17 + component);
    if (!type.isFloating()) {
      long whole =
          switch (spread) {
            case TIES -> random.nextLong(-2, 3);
            case ZEROS -> 0L;
            case SOME_NOT_FINITE ->
                (Long.MIN_VALUE >> (64 - 8 * type.bytes())) ^ random.nextLong(-2, 2);
            default -> random.nextLong() >> (64 - 8 * type.bytes());
          };
      return type.isUnsigned() ? Math.floorMod(whole, 1L << (8 * type.bytes())) : whole;
    }
    int range = type == ScalarType.DOUBLE ? 1074 : 149;
    double value =
        switch (spread) {
          case SMOOTH -> random.nextDouble(-1, 1);
          case TIES -> random.nextInt(-2, 3) * 0.1;
          case ZEROS -> seed % 2 == 0 || random.nextBoolean() ? -0.0 : 0.0;
          case WIDE -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-range, range * 5 / 6));
          case SOME_NOT_FINITE ->
              random.nextInt(12) == 0 ? ODD[random.nextInt(3)] : random.nextInt(-1, 2);
        };
    return type == ScalarType.FLOAT ? (double) (float) value : value;
  }

  /** Writes the value at an index that counts values. */
  void put(MemorySegment memory, long index, Number value) {
    switch (type) {
      case DOUBLE -> memory.setAtIndex(JAVA_DOUBLE_UNALIGNED, index, value.doubleValue());
      case FLOAT -> memory.setAtIndex(JAVA_FLOAT_UNALIGNED, index, value.floatValue());
      case LONG -> memory.setAtIndex(JAVA_LONG_UNALIGNED, index, value.longValue());
      case INT -> memory.setAtIndex(JAVA_INT_UNALIGNED, index, value.intValue());
      case SHORT, UNSIGNED_SHORT ->
          memory.setAtIndex(JAVA_SHORT_UNALIGNED, index, value.shortValue());
      case BYTE, UNSIGNED_BYTE -> memory.setAtIndex(JAVA_BYTE, index, value.byteValue());
    }
  }

  private void write(GridField field, MemorySegment memory) {
    field
        .owned()
        .forEach(
            (i, j, k) -> {
              for (int c = 0; c < components; c++) {
                put(memory, field.layout().index(i, j, k) + c, value(i, j, k, c));
              }
            });
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
