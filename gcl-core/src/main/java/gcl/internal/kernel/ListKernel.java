package gcl.internal.kernel;

import gcl.internal.plan.Copy.Operator;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A kernel that gathers, scatters or combines rows. Its moves are never twinned. */
public final class ListKernel extends Kernel {
  /** From here on a bulk copy is faster, and unrolling the arithmetic gains nothing. */
  private static final int LONG_ROW = 65;

  private static final Template TEMPLATE = new Template(ListLoop.class);
  private static final Map<Case, Loop> loaded = new ConcurrentHashMap<>();

  /**
   * The constants of one copy of {@link ListLoop}.
   *
   * @param rowBytes 0 for long rows
   */
  record Case(
      Operator operator,
      ScalarType word,
      int rowBytes,
      Access source,
      boolean gathers,
      Access target,
      boolean scatters) {}

  /** What the copies of {@link ListLoop} have in common. */
  interface Loop {
    void run(Move move, MemorySegment source, Rows from, MemorySegment target, Rows to);
  }

  private final Loop loop;
  private final Rows from;
  private final Rows to;

  /** Prepares moves like this one, of values of this type. */
  public ListKernel(Move move, ScalarType type, Operator operator, Rows from, Rows to) {
    var wanted =
        new Case(
            operator,
            operator == Operator.REPLACE ? widestWord(move.rowBytes()) : type,
            move.rowBytes() < LONG_ROW ? (int) move.rowBytes() : 0,
            from.access(),
            from.listed(),
            to.access(),
            to.listed());
    this.loop = loaded.computeIfAbsent(wanted, _ -> TEMPLATE.load(wanted, Loop.class));
    this.from = from;
    this.to = to;
  }

  @Override
  public boolean copiesBits() {
    return false;
  }

  @Override
  void loop(Move move, MemorySegment source, MemorySegment target) {
    loop.run(move, source, from, target, to);
  }

  private static ScalarType widestWord(long rowBytes) {
    return switch (Long.numberOfTrailingZeros(rowBytes)) {
      case 0 -> ScalarType.BYTE;
      case 1 -> ScalarType.SHORT;
      case 2 -> ScalarType.INT;
      default -> ScalarType.LONG;
    };
  }
}
