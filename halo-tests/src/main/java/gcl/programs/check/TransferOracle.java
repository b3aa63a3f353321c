package gcl.programs.check;

import static gcl.programs.check.Randoms.mix;

import gcl.comm.Reduction;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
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
  private final boolean real;

  /** All of the memory. The padding stays 0. */
  private final byte[] expected;

  private int step;

  private TransferOracle(GridField field) {
    this.field = field;
    type = field.type();
    real = type == ScalarType.DOUBLE || type == ScalarType.FLOAT;
    layout = field.layout();
    rank = field.grid().communicator().rank();
    expected = FieldBytes.zeros(field);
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
            (i, j, k) -> {
              var cell = new LocalCell(i, j, k);
              apply(new CellTransfer(rank, cell, cell), Optional.empty());
            });
    FieldBytes.write(expected, field);
  }

  /** Compares all of the memory with what these transfers leave, copied or combined in order. */
  private void verify(
      List<CellTransfer> transfers, Optional<Reduction> reduction, CheckRun run, Object spec) {
    transfers.forEach(transfer -> apply(transfer, reduction));
    byte[] bytes = FieldBytes.read(field);
    for (int n = 0; n < bytes.length / type.bytes(); n++) {
      Number found = FieldBytes.load(type, bytes, n * type.bytes());
      Number right = FieldBytes.load(type, expected, n * type.bytes());
      if (!found.equals(right)) { // to which all NaNs are the same
        run.fail(
            "at step %d of %s, value %d of field \"%s\" is %s, not %s, in %s"
                .formatted(
                    step,
                    reduction.map(how -> "a reverse exchange with " + how).orElse("an exchange"),
                    n,
                    field.name(),
                    found,
                    right,
                    spec));
        return;
      }
    }
  }

  private void apply(CellTransfer transfer, Optional<Reduction> reduction) {
    for (int c = 0; c < layout.components(); c++) {
      int at = ((int) layout.index(transfer.to.i, transfer.to.j, transfer.to.k) + c) * type.bytes();
      Number old = FieldBytes.load(type, expected, at);
      FieldBytes.store(type, expected, at, value(transfer, c));
      if (reduction.isPresent()) {
        Number arrived = FieldBytes.load(type, expected, at); // as the type rounds or wraps it
        FieldBytes.store(type, expected, at, combine(old, arrived, reduction.get()));
      }
    }
  }

  /** A sum or product of two floats rounds to the same float by way of a double as directly. */
  private Number combine(Number old, Number value, Reduction reduction) {
    if (!real) {
      return ReductionChecks.combine(old.longValue(), value.longValue(), reduction);
    }
    double a = old.doubleValue();
    double b = value.doubleValue();
    return switch (reduction) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
    };
  }

  private Number value(CellTransfer transfer, int component) {
    LocalCell cell = transfer.from;
    long hash = mix(mix(mix(field.name().hashCode() + step) + transfer.rank) + component);
    hash = mix(mix(mix(mix(hash + cell.i) + cell.j) + cell.k));
    if (!real) {
      return hash;
    }
    int odd = (int) (hash & 63);
    double size = 0.6 + 0.9 * (double) (hash >>> 11) * 0x1p-53; // products stay near 1
    return odd < SPECIAL.length ? SPECIAL[odd] : odd % 2 == 0 ? size : -size;
  }
}
