package gcl.global;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;

/** Random reductions and redistributions, for any transport. A case follows from its seed. */
public final class GlobalCases {
  private GlobalCases() {}

  /** Compares all reductions of one random field with {@link Reference}. */
  public static void reduce(Communicator comm, long seed) {
    var random = new Random(seed * 7919);
    Sample sample = Sample.draw(random, 12);
    Sample second = sample.withOtherValues(random);
    String name = "seed " + seed + ": " + sample;
    try (Grid grid = sample.open(comm, random)) {
      GridField u = sample.fill(sample.create(sample.describe(grid, random), random.nextInt(3)));
      GridField v = second.fill(second.create(second.describe(grid, random), random.nextInt(3)));
      Selection part = Global.of(u);
      Box box = u.domain();
      if (random.nextBoolean()) {
        Box window = Box.of(0, 0, 0);
        for (Axis axis : sample.axes()) {
          int begin = random.nextInt(-2, box.end(axis));
          window = window.with(axis, begin, begin + random.nextInt(12));
          box = box.intersect(box.with(axis, begin, window.end(axis)));
        }
        part = part.within(window);
      }
      boolean all = random.nextBoolean();
      int first = all ? 0 : random.nextInt(sample.components());
      int end = all ? sample.components() : first + 1;
      part = all ? part : part.component(first);

      var expected = new Reference(sample, box, first, end);
      List<Double> found =
          List.of(part.sum(), part.dot(v), part.norm1(), part.norm2(), part.normMax());
      if (comm.rank() == seed % comm.size()) { // one rank in turn, since BigDecimal is slow
        double dot = expected.dot(new Reference(second, box, first, end));
        assertEquals(
            List.of(expected.sum(), dot, expected.norm1(), expected.norm2(), expected.normMax()),
            found,
            name);
      }
      if (box.isEmpty()) {
        assertThrows(IllegalArgumentException.class, part::min, name);
      } else {
        assertEquals(expected.min(), part.min(), name);
        assertEquals(expected.max(), part.max(), name);
      }
      if (sample.type() != ScalarType.DOUBLE && sample.type() != ScalarType.FLOAT) {
        BigInteger whole = expected.exactSum().toBigIntegerExact();
        if (whole.bitLength() < Long.SIZE) {
          assertEquals(whole.longValue(), part.longSum(), name);
        } else {
          assertThrows(ArithmeticException.class, part::longSum, name);
        }
      }
    }
  }

  /** Moves one random field to another decomposition, and to an array and back. */
  public static void redistribute(Communicator comm, long seed) {
    var random = new Random(seed * 7919);
    Sample sample = Sample.draw(random, 45);
    String name = "seed " + seed + ": " + sample;
    try (Grid one = sample.open(comm, random);
        Grid other = sample.open(comm, random)) {
      FieldSpec sources = sample.describe(one, random);
      FieldSpec targets = sample.describe(other, random);
      int sourceMemory = random.nextInt(3);
      int targetMemory = random.nextInt(3);
      GridField from = sample.fill(sample.create(sources, sourceMemory));
      GridField to = sample.create(targets, targetMemory);
      byte[] before = bytes(from);
      Redistribution plan = Redistribution.plan(from, to);
      plan.run();
      assertArrayEquals(sample.filled(to), bytes(to), name);
      assertArrayEquals(before, bytes(from), name);

      GridField later = sample.create(targets, targetMemory);
      plan.run(sample.create(sources, sourceMemory), to);
      plan.run(from, later);
      assertArrayEquals(sample.filled(later), bytes(later), name);
      assertArrayEquals(bytes(sample.create(targets, 0)), bytes(to), name);

      int root = random.nextInt(comm.size());
      byte[] whole = comm.rank() == root ? whole(sample, from.domain()) : new byte[0];
      byte[] gathered = new byte[whole.length];
      Global.gather(root, from, Span.of(MemorySegment.ofArray(gathered), sample.type()));
      assertArrayEquals(whole, gathered, name);
      Global.scatter(root, Span.of(MemorySegment.ofArray(whole), sample.type()), to);
      assertArrayEquals(sample.filled(to), bytes(to), name);
    }
  }

  /** Goes round the three kinds of pencil, each with its long axis fastest, in many chunks. */
  public static void transpose(Communicator comm) {
    GridSpec cells = Grid.of(131, 157, 13);
    try (Grid alongX = cells.ranks(1, 0, 0).halo(1).open(comm);
        Grid alongY = cells.ranks(0, 1, 0).open(comm);
        Grid alongZ = cells.ranks(0, 0, 1).open(comm)) {
      DoubleField x = alongX.doubles("x");
      DoubleField y = alongY.field("y").axes(Axis.Y, Axis.X, Axis.Z).doubles();
      DoubleField z = alongZ.field("z").axes(Axis.Z, Axis.X, Axis.Y).doubles();
      List<DoubleField> targets = List.of(y, z, x);
      List<Redistribution> turns =
          List.of(Redistribution.plan(x, y), Redistribution.plan(y, z), Redistribution.plan(z, x));
      x.owned().forEach((i, j, k) -> x.set(i, j, k, i * 1e6 + j * 1e3 + k));
      for (int step = 0; step < 6; step++) {
        turns.get(step % 3).run();
        DoubleField to = targets.get(step % 3);
        double offset = step / 8.0;
        to.owned()
            .forEach(
                (i, j, k) -> {
                  assertEquals(i * 1e6 + j * 1e3 + k + offset, to.get(i, j, k));
                  to.set(i, j, k, to.get(i, j, k) + 1 / 8.0);
                });
      }
    }
  }

  private static byte[] whole(Sample sample, Box domain) {
    byte[] bytes = new byte[(int) domain.cells() * sample.components() * sample.type().bytes()];
    long[] next = {0};
    domain.forEach(
        (i, j, k) -> {
          for (int c = 0; c < sample.components(); c++) {
            sample.put(MemorySegment.ofArray(bytes), next[0]++, sample.value(i, j, k, c));
          }
        });
    return bytes;
  }

  private static byte[] bytes(GridField field) {
    return field.segment().toArray(JAVA_BYTE);
  }
}
