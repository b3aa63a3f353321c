package gcl.internal.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import gcl.internal.os.NativeBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class KernelTest {
  @Test
  void copiesOfTheSameLongRowsBecomeOneMove() {
    var source = new Walk(3000, 7000, 0, 0);
    IntFunction<Move> to = start -> new Move(1000, 5, 1, source, new Walk(start, 7000, 0, 4000));
    Move two = to.apply(0).repeatedWith(to.apply(1000)).orElseThrow();
    assertThat(two.repeatedWith(to.apply(2000)))
        .contains(new Move(1000, 3, 5, new Walk(3000, 0, 7000, 0), new Walk(0, 1000, 7000, 4000)));
    assertThat(two.repeatedWith(to.apply(2008))).isEmpty();
    assertThat(
            to.apply(0).repeatedWith(new Move(1000, 5, 1, source.fromRow(1), to.apply(1000).to())))
        .isEmpty();
  }

  private static final int BYTES = 32768;

  private final Random random = new Random(7);

  @Test
  void everyTunedKernelDoesWhatThePlainOneDoes() {
    for (int rowBytes = 1; rowBytes < Specialisation.LONG_ROW; rowBytes++) {
      for (int n = 0; n < 6; n++) {
        boolean twinned = n % 2 == 0;
        boolean batched = n >= 3;
        int rows = (batched ? Specialisation.MANY_ROWS : 1) + random.nextInt(10);
        var move =
            new Move(
                rowBytes,
                rows,
                1 + random.nextInt(3),
                walk(rowBytes, rows, twinned),
                walk(rowBytes, rows, twinned));
        MemorySegment source = memory();
        MemorySegment target = memory();
        Specialisation constants =
            batched
                ? Specialisation.batched(move, access(source), access(target))
                : Specialisation.rowByRow(move, access(source), access(target));
        assertCopies(constants.load(), move, source, target);
      }
    }
  }

  @Test
  void soDoesTheKernelForLongRows() {
    for (int n = 0; n < 40; n++) {
      int rowBytes = Specialisation.LONG_ROW + random.nextInt(200);
      int rows = 1 + random.nextInt(5);
      boolean twinned = n % 2 == 0;
      var move =
          new Move(rowBytes, rows, 3, walk(rowBytes, rows, twinned), walk(rowBytes, rows, twinned));
      MemorySegment source = Arena.ofAuto().allocate(BYTES).copyFrom(memory());
      MemorySegment target = Arena.ofAuto().allocate(BYTES);
      assertCopies(Kernel.of(move, Access.UNCHECKED, Access.UNCHECKED), move, source, target);
    }
  }

  @Test
  void soDoesTheKernelForArraysOfDoubles() {
    for (int rowBytes = 8; rowBytes < Specialisation.LONG_ROW; rowBytes += 8) {
      for (int n = 0; n < 6; n++) {
        int rows = 1 + random.nextInt(12);
        boolean twinned = n % 2 == 0;
        Walk from = inWords(walk(rowBytes, rows, twinned));
        Walk to = inWords(walk(rowBytes, rows, twinned));
        var move = new Move(rowBytes, rows, 1 + random.nextInt(3), from, to);
        Access in = n % 3 == 0 ? Access.UNCHECKED : Access.DOUBLES;
        Access out = n % 3 == 1 ? Access.UNCHECKED : Access.DOUBLES;
        Kernel kernel = Kernel.of(move, in, out);
        assertThat(kernel.getClass().getName()).contains("DoubleArrayKernel");
        assertCopies(kernel, move, nans(in).asSlice(8L * n), nans(out).asSlice(8L * rows));
      }
    }
  }

  @Test
  void whichIsRightForWhatItCannotIndex() {
    var move = new Move(16, 5, 2, new Walk(8, 24, 160, 0), new Walk(0, 32, 200, 0));
    Access array = Access.DOUBLES;
    Kernel kernel = Kernel.of(move, array, array);
    assertCopies(kernel, move, nans(array).asSlice(3), nans(array));
    assertCopies(kernel, move, nans(array), nans(array).asSlice(4));
    assertCopies(kernel, move, nans(array).asReadOnly(), nans(array));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernel.copy(move, nans(array), nans(array).asReadOnly()));
    for (Walk odd :
        List.of(new Walk(4, 24, 160, 0), new Walk(8, 20, 160, 0), new Walk(8, 24, 161, 0))) {
      assertCopies(kernel, new Move(16, 5, 2, odd, move.to()), nans(array), nans(array));
      assertCopies(kernel, new Move(16, 5, 2, move.from(), odd), nans(array), nans(array));
    }
    assertCopies(kernel, new Move(24, 5, 2, move.from(), move.to()), nans(array), nans(array));
  }

  @Test
  void aKernelIsRightForMovesThatItWasNotMadeFor() {
    var expected = new Move(8, 64, 1, new Walk(0, 24, 0, 0), new Walk(0, 8, 0, 0));
    Kernel kernel = Specialisation.batched(expected, Access.UNCHECKED, Access.UNCHECKED).load();
    for (int n = 0; n < 200; n++) {
      int rowBytes = n % 5 == 0 ? 4 : 8;
      var from = new Walk(1000, n % 7 == 0 ? 16 : 24, 500, 0);
      var to = new Walk(1000, n % 11 == 0 ? 16 : 8, 500, n % 13 == 0 ? 4000 : 0);
      var move = new Move(rowBytes, random.nextInt(20), random.nextInt(3), from, to);
      MemorySegment source = Arena.ofAuto().allocate(BYTES).copyFrom(memory());
      MemorySegment target = Arena.ofAuto().allocate(BYTES);
      assertCopies(kernel, move, source, target);
    }
  }

  @Test
  void thePlainKernelCopiesRowsAndTheirTwins() {
    byte[] target = new byte[8];
    var move = new Move(2, 2, 1, new Walk(3, 5, 0, -3), new Walk(0, 2, 0, 4));
    RowKernel.INSTANCE.copy(
        move,
        MemorySegment.ofArray(new byte[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}),
        MemorySegment.ofArray(target));
    assertThat(target).containsExactly(3, 4, 8, 9, 0, 1, 5, 6);
  }

  @Test
  void rowsMayLieGibibytesApart() {
    for (long step : new long[] {(1 << 29) - 1, 1 << 29, 1L << 30}) {
      try (NativeBuffer sparse = NativeBuffer.allocate(2 * step + 1)) {
        sparse.segment().set(JAVA_BYTE, 2 * step, (byte) 7);
        var move = new Move(1, 3, 1, new Walk(0, step, 0, 0), new Walk(0, 1, 0, 0));
        MemorySegment target = Arena.ofAuto().allocate(3);
        Kernel.of(move, Access.UNCHECKED, Access.UNCHECKED).copy(move, sparse.segment(), target);
        assertThat(target.toArray(JAVA_BYTE)).containsExactly(0, 0, 7);
      }
    }
  }

  @Test
  void adjacentRowsAreJoined() {
    Move move = Move.of(8, 3, 5, new Walk(0, 8, 40, 0), new Walk(16, 8, 24, 0));
    assertThat(move).isEqualTo(new Move(24, 5, 1, new Walk(0, 40, 0, 0), new Walk(16, 24, 0, 0)));
  }

  @Test
  void aMoveThatLeavesItsMemoryIsRefused() {
    var move = new Move(4, 2, 2, new Walk(10, 8, 20, -10), new Walk(0, 4, 8, 16));
    assertThat(move.within(42, 32)).isEqualTo(move);
    assertThatIndexOutOfBoundsException().isThrownBy(() -> move.within(41, 32));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> move.within(42, 31));
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> new Move(4, 1, 1, new Walk(9, 0, 0, -10), move.to()).within(99, 99));
  }

  private static void assertCopies(
      Kernel kernel, Move move, MemorySegment source, MemorySegment target) {
    byte[] expected = target.toArray(JAVA_BYTE);
    move.within(source.byteSize(), target.byteSize());
    RowKernel.INSTANCE.copy(move, source, MemorySegment.ofArray(expected));
    kernel.copy(move, source, target);
    assertThat(target.toArray(JAVA_BYTE)).as("%s", move).isEqualTo(expected);
  }

  private static Walk inWords(Walk walk) {
    return new Walk(walk.start() & -8, walk.row() & -8, walk.plane() & -8, walk.twin());
  }

  /** Returns quiet and signalling NaNs, whose bits a copy as doubles might lose. */
  private MemorySegment nans(Access access) {
    long[] bits = random.longs(BYTES / 8).map(word -> word | 0x7ffL << 52).toArray();
    MemorySegment memory =
        access.checked()
            ? MemorySegment.ofArray(new double[bits.length])
            : Arena.ofAuto().allocate(BYTES);
    return memory.copyFrom(MemorySegment.ofArray(bits));
  }

  private Walk walk(int rowBytes, int rows, boolean twinned) {
    int row = rowBytes + random.nextInt(20);
    int twin = !twinned ? 0 : random.nextBoolean() ? BYTES / 4 : -BYTES / 4;
    return new Walk(
        BYTES / 4 + random.nextInt(64), row, (long) row * rows + random.nextInt(20), twin);
  }

  private MemorySegment memory() {
    byte[] bytes = new byte[BYTES];
    random.nextBytes(bytes);
    MemorySegment memory =
        random.nextInt(3) == 0
            ? MemorySegment.ofArray(new double[BYTES / 8])
            : Arena.ofAuto().allocate(BYTES);
    return memory.copyFrom(MemorySegment.ofArray(bytes));
  }

  private Access access(MemorySegment memory) {
    return memory.isNative() && random.nextBoolean() ? Access.UNCHECKED : Access.checked(memory);
  }
}
