package gcl.internal.kernel;

import gcl.memory.ScalarType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The constants of one copy of {@link SignKernel}.
 *
 * @param factor -1, or 0 for a value that is to change no sum
 */
public record SignCase(ScalarType type, int factor, Access source, Access target) {
  private static final Template TEMPLATE = new Template(SignKernel.class);
  private static final Map<SignCase, Kernel> loaded = new ConcurrentHashMap<>();

  /** Returns the kernel, which takes moves with one value in each row and no twin. */
  public Kernel kernel() {
    return loaded.computeIfAbsent(this, constants -> TEMPLATE.load(constants, Kernel.class));
  }
}
