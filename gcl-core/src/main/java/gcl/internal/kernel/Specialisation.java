package gcl.internal.kernel;

import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The constants of one copy of {@link ShortRowKernel} or {@link DoubleArrayKernel}, and the means
 * to load it.
 *
 * @param batch how many rows it copies at a time; more than two only if a row is one word
 * @param readStep from a row of the source to the next within a batch
 * @param writeStep the same in the target
 */
record Specialisation(
    int rowBytes,
    boolean twinned,
    Access source,
    Access target,
    int batch,
    long readStep,
    long writeStep,
    Sign sign) {
  /** From here on a bulk copy is faster. */
  static final int LONG_ROW = 97;

  /** A plane of so many rows repays a kernel that knows its steps. No batch is larger. */
  static final int MANY_ROWS = 8;

  /** Each kernel is compiled anew and kept, so a program of countless shapes has to share them. */
  private static final int MOST_BATCHED = 256;

  private static final Template SHORT_ROWS = new Template(ShortRowKernel.class);
  private static final Template ARRAYS = new Template(DoubleArrayKernel.class);
  private static final Map<Specialisation, Kernel> forArrays = new ConcurrentHashMap<>();
  private static final Map<Specialisation, Kernel> forAnySteps = new ConcurrentHashMap<>();
  private static final Map<Specialisation, Kernel> forFixedSteps = new ConcurrentHashMap<>();

  static Kernel kernel(Move move, Access source, Access target) {
    if (move.rowBytes() >= LONG_ROW || move.rowBytes() == 0) {
      return source.checked() || target.checked() ? RowKernel.INSTANCE : LongRowKernel.INSTANCE;
    }
    if (move.inWholeWords() && suitArrays(source, target)) {
      return forArrays.computeIfAbsent(
          rowByRow(move, source, target), constants -> ARRAYS.load(constants, Kernel.class));
    }
    return shortRows(move, source, target, Sign.KEEP);
  }

  static Kernel shortRows(Move move, Access source, Access target, Sign sign) {
    Specialisation batched = batched(move, source, target).with(sign);
    boolean room = forFixedSteps.size() < MOST_BATCHED || forFixedSteps.containsKey(batched);
    return move.rows() >= MANY_ROWS && room
        ? forFixedSteps.computeIfAbsent(batched, Specialisation::load)
        : forAnySteps.computeIfAbsent(
            rowByRow(move, source, target).with(sign), Specialisation::load);
  }

  /** Returns whether there is a user's memory, and all of it is {@code double[]}. */
  private static boolean suitArrays(Access source, Access target) {
    return source.equals(Access.DOUBLES)
        ? target.equals(Access.DOUBLES) || !target.checked()
        : target.equals(Access.DOUBLES) && !source.checked();
  }

  static Specialisation rowByRow(Move move, Access source, Access target) {
    return new Specialisation(
        (int) move.rowBytes(), move.twinned(), source, target, 1, 0, 0, Sign.KEEP);
  }

  static Specialisation batched(Move move, Access source, Access target) {
    int bytes = (int) move.rowBytes();
    int batch = bytes <= Long.BYTES && Integer.bitCount(bytes) == 1 ? MANY_ROWS : 2;
    return new Specialisation(
        bytes,
        move.twinned(),
        source,
        target,
        batch,
        move.from().row(),
        move.to().row(),
        Sign.KEEP);
  }

  /** Returns the constants that a copy of the template was loaded with. */
  static Specialisation of(MethodHandles.Lookup copy) {
    return Template.constants(copy, Specialisation.class);
  }

  /** Returns whether a move is one that these constants describe, with a whole batch of rows. */
  boolean fits(Move move) {
    return move.rowBytes() == rowBytes
        && move.twinned() == twinned
        && move.rows() >= batch
        && move.planes() > 0
        && (batch == 1 || (move.from().row() == readStep && move.to().row() == writeStep));
  }

  Specialisation with(Sign other) {
    return new Specialisation(rowBytes, twinned, source, target, batch, readStep, writeStep, other);
  }

  Kernel load() {
    return SHORT_ROWS.load(this, Kernel.class);
  }
}
