package gcl.programs.check;

import static gcl.programs.check.Randoms.pick;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.memory.ScalarType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The data of one random case: small whole numbers, in a random type and kind of memory. */
final class Samples {
  /** Fills what a call must leave alone. No sample has this value. */
  static final int POISON = 111;

  /** One random case of a check. */
  interface SampleCase {
    void check(Communicator comm, CheckRun run, Samples samples);
  }

  private enum SpanMemory {
    ARRAY,
    CONFINED,
    UNALIGNED
  }

  private final Random random;
  private final Arena confined;
  private final ScalarType type;
  private final SpanMemory memory;
  private final int salt;

  private Samples(Random random, Arena confined) {
    this.random = random;
    this.confined = confined;
    type = pick(random, ScalarType.values()).primitive();
    memory = pick(random, SpanMemory.values());
    salt = random.nextInt();
  }

  /** Returns a check that runs {@code body} on each of the run's cases. */
  static Check check(String name, SampleCase body) {
    return new Check(name, (comm, run) -> repeat(run, samples -> body.check(comm, run, samples)));
  }

  static void repeat(CheckRun run, Consumer<Samples> body) {
    run.repeat(
        () -> {
          try (Arena confined = Arena.ofConfined()) {
            body.accept(new Samples(run.random(), confined));
          }
        });
  }

  ScalarType type() {
    return type;
  }

  /** Draws a count: none, a few, or enough for the algorithms and protocols of long messages. */
  int count() {
    int[] bytes = {0, 64, 64, 5000, 5000, 48_000};
    return random.nextInt(bytes[random.nextInt(bytes.length)] / type.bytes() + 1);
  }

  /** Draws a count for each rank, all the same or not. */
  int[] counts(int ranks, boolean equal) {
    int common = count();
    return IntStream.range(0, ranks).map(_ -> equal ? common : count()).toArray();
  }

  /** Returns the values of {@code owner}, from -100 to 100, which every rank can work out. */
  int[] values(int owner, int count) {
    int[] values = new int[count];
    for (int n = 0; n < count; n++) {
      values[n] = (((salt + 7919 * owner + n) * 0x9e3779b1) >>> 8) % 201 - 100;
    }
    return values;
  }

  static int[] poison(int count) {
    int[] values = new int[count];
    Arrays.fill(values, POISON);
    return values;
  }

  static int[] joined(int[]... blocks) {
    int[] all = new int[Arrays.stream(blocks).mapToInt(block -> block.length).sum()];
    int at = 0;
    for (int[] block : blocks) {
      System.arraycopy(block, 0, all, at, block.length);
      at += block.length;
    }
    return all;
  }

  Span spanOf(int owner, int count) {
    return span(values(owner, count));
  }

  Span poisoned(int count) {
    return span(poison(count));
  }

  /** Values go through a plain array, which is far quicker than a segment until the JIT is done. */
  Span span(int[] values) {
    Span array = inArray(values);
    long bytes = array.segment().byteSize();
    return switch (memory) {
      case ARRAY -> array;
      case CONFINED -> Span.of(confined.allocate(bytes).copyFrom(array.segment()), type);
      case UNALIGNED ->
          Span.of(Arena.ofAuto().allocate(bytes + 1).asSlice(1).copyFrom(array.segment()), type);
    };
  }

  /** Returns a span's values, with those beyond an int's range at its ends. */
  static int[] read(Span span) {
    MemorySegment data = span.segment();
    int[] values = new int[(int) span.count()];
    switch (span.type()) {
      case DOUBLE -> {
        double[] array = data.toArray(JAVA_DOUBLE_UNALIGNED);
        Arrays.setAll(values, n -> (int) array[n]);
      }
      case FLOAT -> {
        float[] array = data.toArray(JAVA_FLOAT_UNALIGNED);
        Arrays.setAll(values, n -> (int) array[n]);
      }
      case LONG -> {
        long[] array = data.toArray(JAVA_LONG_UNALIGNED);
        Arrays.setAll(values, n -> (int) (double) array[n]);
      }
      case INT -> MemorySegment.ofArray(values).copyFrom(data);
      case SHORT, UNSIGNED_SHORT -> {
        short[] array = data.toArray(JAVA_SHORT_UNALIGNED);
        Arrays.setAll(values, n -> array[n]);
      }
      case BYTE, UNSIGNED_BYTE -> {
        byte[] array = data.toArray(JAVA_BYTE);
        Arrays.setAll(values, n -> array[n]);
      }
    }
    return values;
  }

  /** The span starts within its array, so that a transport that drops the offset fails. */
  private Span inArray(int[] values) {
    int[] padded = joined(poison(2), values, poison(1));
    Span whole =
        switch (type) {
          case DOUBLE -> Span.of(Arrays.stream(padded).asDoubleStream().toArray());
          case LONG -> Span.of(Arrays.stream(padded).asLongStream().toArray());
          case INT -> Span.of(padded);
          case FLOAT -> {
            float[] array = new float[padded.length];
            for (int n = 0; n < array.length; n++) {
              array[n] = (float) padded[n];
            }
            yield Span.of(array);
          }
          case SHORT, UNSIGNED_SHORT -> {
            short[] array = new short[padded.length];
            for (int n = 0; n < array.length; n++) {
              array[n] = (short) padded[n];
            }
            yield Span.of(array);
          }
          case BYTE, UNSIGNED_BYTE -> {
            byte[] array = new byte[padded.length];
            for (int n = 0; n < array.length; n++) {
              array[n] = (byte) padded[n];
            }
            yield Span.of(array);
          }
        };
    return whole.slice(2, values.length);
  }
}
