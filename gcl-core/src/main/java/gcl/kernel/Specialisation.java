package gcl.kernel;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The constants of one copy of {@link ShortRowKernel}, and the means to load it. */
record Specialisation(int rowBytes, boolean twinned, Access source, Access target) {
  /** From here on a bulk copy is faster. */
  private static final int LONG_ROW = 65;

  private static final Kernel FOR_LONG_ROWS = new RowKernel();
  private static final byte[] TEMPLATE = template();
  private static final Map<Specialisation, Kernel> loaded = new ConcurrentHashMap<>();

  static Specialisation of(Move move, Access source, Access target) {
    long plane = (move.rows() - 1) * Math.max(move.from().row(), move.to().row());
    int rowBytes =
        plane > ShortRowKernel.LARGEST_PLANE ? LONG_ROW : (int) Math.min(move.rowBytes(), LONG_ROW);
    return new Specialisation(rowBytes, move.twinned(), source, target);
  }

  /** Returns the constants that a copy of the template was loaded with. */
  static Specialisation of(MethodHandles.Lookup copy) {
    try {
      return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, Specialisation.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError("a kernel cannot read its constants", e);
    }
  }

  Kernel kernel() {
    return rowBytes == LONG_ROW
        ? FOR_LONG_ROWS
        : loaded.computeIfAbsent(this, Specialisation::load);
  }

  private Kernel load() {
    try {
      return MethodHandles.lookup()
          .defineHiddenClassWithClassData(TEMPLATE, this, true)
          .lookupClass()
          .asSubclass(Kernel.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot load the kernel for " + this, e);
    }
  }

  private static byte[] template() {
    String file = ShortRowKernel.class.getSimpleName() + ".class";
    try (InputStream in = Specialisation.class.getResourceAsStream(file)) {
      return Objects.requireNonNull(in, file).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
