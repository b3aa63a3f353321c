package gcl.internal.kernel;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.util.Objects;

/** A kernel's class, to be loaded once for each set of constants, which the JIT then folds. */
final class Template {
  private final byte[] code;

  Template(Class<?> kernel) {
    String file = kernel.getSimpleName() + ".class";
    try (InputStream in = kernel.getResourceAsStream(file)) {
      code = Objects.requireNonNull(in, file).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the constants that a copy of a template was loaded with. */
  static <C> C constants(MethodHandles.Lookup copy, Class<C> type) {
    try {
      return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, type);
    } catch (IllegalAccessException e) {
      throw new LinkageError("a kernel cannot read its constants", e);
    }
  }

  /** Loads a new copy, and returns an instance of it. */
  <T> T load(Object constants, Class<T> type) {
    try {
      return MethodHandles.lookup()
          .defineHiddenClassWithClassData(code, constants, true)
          .lookupClass()
          .asSubclass(type)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot load the kernel for " + constants, e);
    }
  }
}
