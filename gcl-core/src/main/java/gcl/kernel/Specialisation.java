package gcl.kernel;

import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The constants of one copy of {@link ShortRowKernel}, and the means to load it. */
record Specialisation(int rowBytes, boolean twinned, Access source, Access target) {
  /** From here on a bulk copy is faster. */
  private static final int LONG_ROW = 65;

  private static final Kernel FOR_LONG_ROWS = new RowKernel();
  private static final Template TEMPLATE = new Template(ShortRowKernel.class);
  private static final Map<Specialisation, Kernel> loaded = new ConcurrentHashMap<>();

  static Specialisation of(Move move, Access source, Access target) {
    long plane = (move.rows() - 1) * Math.max(move.from().row(), move.to().row());
    int rowBytes =
        plane > ShortRowKernel.LARGEST_PLANE ? LONG_ROW : (int) Math.min(move.rowBytes(), LONG_ROW);
    return new Specialisation(rowBytes, move.twinned(), source, target);
  }

  /** Returns the constants that a copy of the template was loaded with. */
  static Specialisation of(MethodHandles.Lookup copy) {
    return Template.constants(copy, Specialisation.class);
  }

  Kernel kernel() {
    return rowBytes == LONG_ROW
        ? FOR_LONG_ROWS
        : loaded.computeIfAbsent(this, _ -> TEMPLATE.load(this, Kernel.class));
  }
}
