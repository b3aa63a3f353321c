package gcl.programs.check;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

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

  private enum Memory {
    ARRAY,
    CONFINED,
    UNALIGNED
  }

  private final Random random;
  private final Arena confined;
  private final ScalarType type;
  private final Memory memory;
  private final int salt;

  private Samples(Random random, Arena confined) {
    this.random = random;
    this.confined = confined;
    type = pick(random, ScalarType.values());
    memory = pick(random, Memory.values());
    salt = random.nextInt();
  }

  /** Runs {@code body} on each of the trial's cases. */
  static void repeat(Trial trial, Consumer<Samples> body) {
    trial.repeat(
        () -> {
          try (Arena confined = Arena.ofConfined()) {
            body.accept(new Samples(trial.random(), confined));
          }
        });
  }

  static <T> T pick(Random random, T[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  ScalarType type() {
    return type;
  }

  /** Draws a count: none, a few, or enough for the algorithms and protocols of long messages. */
  int count() {
    int[] bytes = {0, 64, 64, 5000, 5000, 70_000};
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

  Span span(int[] values) {
    Span span = allocate(values.length);
    MemorySegment data = span.segment();
    for (int n = 0; n < values.length; n++) {
      switch (type) {
        case DOUBLE -> data.setAtIndex(JAVA_DOUBLE_UNALIGNED, n, values[n]);
        case FLOAT -> data.setAtIndex(JAVA_FLOAT_UNALIGNED, n, (float) values[n]);
        case LONG -> data.setAtIndex(JAVA_LONG_UNALIGNED, n, values[n]);
        case INT -> data.setAtIndex(JAVA_INT_UNALIGNED, n, values[n]);
        case SHORT -> data.setAtIndex(JAVA_SHORT_UNALIGNED, n, (short) values[n]);
        case BYTE -> data.setAtIndex(JAVA_BYTE, n, (byte) values[n]);
      }
    }
    return span;
  }

  /** Returns a span's values, with those beyond an int's range at its ends. */
  static int[] read(Span span) {
    MemorySegment data = span.segment();
    int[] values = new int[(int) span.count()];
    for (int n = 0; n < values.length; n++) {
      values[n] =
          (int)
              switch (span.type()) {
                case DOUBLE -> data.getAtIndex(JAVA_DOUBLE_UNALIGNED, n);
                case FLOAT -> data.getAtIndex(JAVA_FLOAT_UNALIGNED, n);
                case LONG -> (double) data.getAtIndex(JAVA_LONG_UNALIGNED, n);
                case INT -> data.getAtIndex(JAVA_INT_UNALIGNED, n);
                case SHORT -> data.getAtIndex(JAVA_SHORT_UNALIGNED, n);
                case BYTE -> data.getAtIndex(JAVA_BYTE, n);
              };
    }
    return values;
  }

  private Span allocate(int count) {
    long bytes = (long) count * type.bytes();
    return switch (memory) {
      case CONFINED -> Span.of(confined.allocate(bytes), type);
      case UNALIGNED -> Span.of(Arena.ofAuto().allocate(bytes + 1).asSlice(1), type);
      case ARRAY ->
          switch (type) {
            case DOUBLE -> Span.of(new double[count + 3], 2, count);
            case FLOAT -> Span.of(new float[count + 3], 2, count);
            case LONG -> Span.of(new long[count + 3], 2, count);
            case INT -> Span.of(new int[count + 3], 2, count);
            case SHORT -> Span.of(new short[count + 3], 2, count);
            case BYTE -> Span.of(new byte[count + 3], 2, count);
          };
    };
  }
}
