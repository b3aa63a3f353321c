package gcl.programs.check;

import static gcl.programs.check.Randoms.mix;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.comm.Reduction;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/**
 * A field under test, beside a serial reference that takes one arriving value after another. Every
 * cell of every rank, ghost or owned, starts a step with a value of its own, so that any rank knows
 * what any other sends. Their sums round, and so tell one order from another.
 */
final class TransferOracle {
  /** A cell, by the indices that its rank knows it by. */
  record LocalCell(int i, int j, int k) {}

  /** A value that goes from a cell of some rank to a cell of this one. */
  record CellTransfer(int rank, LocalCell from, LocalCell to) {}

  private static final double[] SPECIAL = {0.0, -0.0, Double.POSITIVE_INFINITY, Double.NaN};

  private final GridField field;
  private final ScalarType type;
  private final Layout layout;
  private final int rank;

  /** The bits of each value. Those of the padding stay 0. */
  private final long[] expected;

  private int step;

  private TransferOracle(GridField field) {
    this.field = field;
    type = field.type();
    layout = field.layout();
    rank = field.grid().communicator().rank();
    expected = new long[Math.toIntExact(layout.length())];
  }

  /**
   * Checks a blocking and a split step, in which each field is to get its list of transfers.
   *
   * @param spec describes the case in a failure
   */
  static void bothForms(
      HaloExchange halo,
      List<GridField> fields,
      List<List<CellTransfer>> transfers,
      Optional<Reduction> reduction,
      CheckRun run,
      Object spec) {
    List<TransferOracle> oracles = fields.stream().map(TransferOracle::new).toList();
    for (boolean split : List.of(false, true)) {
      oracles.forEach(TransferOracle::fill);
      HaloChecks.exchange(halo, split);
      for (int n = 0; n < oracles.size(); n++) {
        oracles.get(n).verify(transfers.get(n), reduction, run, spec);
      }
    }
  }

  /** Gives all cells new values. */
  private void fill() {
    step++;
    layout
        .allocated()
        .forEach(
            (i, j, k) ->
                take(new CellTransfer(rank, new LocalCell(i, j, k), new LocalCell(i, j, k))));
    byte[] bytes = FieldBytes.zeros(field);
    MemorySegment memory = MemorySegment.ofArray(bytes);
    for (int n = 0; n < expected.length; n++) {
      store(memory, n, expected[n]);
    }
    FieldBytes.write(bytes, field);
  }

  /** Compares all of the memory with what these transfers leave, copied or combined in order. */
  private void verify(
      List<CellTransfer> transfers, Optional<Reduction> reduction, CheckRun run, Object spec) {
    for (CellTransfer transfer : transfers) {
      reduction.ifPresentOrElse(how -> combine(transfer, how), () -> take(transfer));
    }
    MemorySegment bytes = MemorySegment.ofArray(FieldBytes.read(field));
    for (int n = 0; n < expected.length; n++) {
      if (!number(load(bytes, n)).equals(number(expected[n]))) { // to which all NaNs are the same
        run.fail(
            "at step %d of %s, value %d of field \"%s\" is %s, not %s, in %s"
                .formatted(
                    step,
                    reduction.map(how -> "a reverse exchange with " + how).orElse("an exchange"),
                    n,
                    field.name(),
                    number(load(bytes, n)),
                    number(expected[n]),
                    spec));
        return;
      }
    }
  }

  private void take(CellTransfer transfer) {
    for (int c = 0; c < layout.components(); c++) {
      expected[index(transfer.to) + c] = value(transfer, c);
    }
  }

  private void combine(CellTransfer transfer, Reduction reduction) {
    for (int c = 0; c < layout.components(); c++) {
      int at = index(transfer.to) + c;
      expected[at] = combine(expected[at], value(transfer, c), reduction);
    }
  }

  private long combine(long old, long value, Reduction reduction) {
    if (type == ScalarType.DOUBLE || type == ScalarType.FLOAT) {
      double a = number(old).doubleValue();
      double b = number(value).doubleValue();
      boolean single = type == ScalarType.FLOAT;
      return bits(
          switch (reduction) {
            case SUM -> single ? (float) a + (float) b : a + b;
            case PRODUCT -> single ? (float) a * (float) b : a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
          });
    }
    return narrowed(
        switch (reduction) {
          case SUM -> old + value;
          case PRODUCT -> old * value;
          case MIN -> Math.min(old, value);
          case MAX -> Math.max(old, value);
        });
  }

  private long value(CellTransfer transfer, int component) {
    LocalCell cell = transfer.from;
    long hash = mix(mix(mix(field.name().hashCode() + step) + transfer.rank) + component);
    hash = mix(mix(mix(mix(hash + cell.i) + cell.j) + cell.k));
    if (type != ScalarType.DOUBLE && type != ScalarType.FLOAT) {
      return narrowed(hash);
    }
    int odd = (int) (hash & 63);
    double size = 0.6 + 0.9 * (double) (hash >>> 11) * 0x1p-53; // products stay near 1
    return bits(odd < SPECIAL.length ? SPECIAL[odd] : odd % 2 == 0 ? size : -size);
  }

  private int index(LocalCell cell) {
    return (int) layout.index(cell.i, cell.j, cell.k);
  }

  private long bits(double value) {
    return type == ScalarType.DOUBLE
        ? Double.doubleToLongBits(value)
        : Float.floatToIntBits((float) value);
  }

  private Number number(long bits) {
    return switch (type) {
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(bits));
      case FLOAT -> Float.valueOf(Float.intBitsToFloat((int) bits));
      default -> Long.valueOf(bits);
    };
  }

  private long narrowed(long value) {
    int spare = Long.SIZE - Byte.SIZE * type.bytes();
    return value << spare >> spare;
  }

  private long load(MemorySegment bytes, long n) {
    return switch (type.bytes()) {
      case 8 -> bytes.getAtIndex(JAVA_LONG_UNALIGNED, n);
      case 4 -> bytes.getAtIndex(JAVA_INT_UNALIGNED, n);
      case 2 -> bytes.getAtIndex(JAVA_SHORT_UNALIGNED, n);
      default -> bytes.getAtIndex(JAVA_BYTE, n);
    };
  }

  private void store(MemorySegment bytes, long n, long value) {
    switch (type.bytes()) {
      case 8 -> bytes.setAtIndex(JAVA_LONG_UNALIGNED, n, value);
      case 4 -> bytes.setAtIndex(JAVA_INT_UNALIGNED, n, (int) value);
      case 2 -> bytes.setAtIndex(JAVA_SHORT_UNALIGNED, n, (short) value);
      default -> bytes.setAtIndex(JAVA_BYTE, n, (byte) value);
    }
  }
}
