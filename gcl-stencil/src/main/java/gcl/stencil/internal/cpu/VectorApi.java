package gcl.stencil.internal.cpu;

import java.lang.module.ModuleFinder;
import java.util.Optional;

/** Finds the JDK's incubating Vector API, which only generated code uses. */
public final class VectorApi {
  /** What gives a JVM the Vector API. */
  public static final String FLAG = "--add-modules jdk.incubator.vector";

  static final String MODULE = "jdk.incubator.vector";

  /** Apart, so that the module is loaded at first use. */
  private static final class Loaded {
    static final int BITS = find().map(VectorApi::preferredBits).orElse(0);
  }

  private VectorApi() {}

  /** Returns the width of the processor's vectors, or 0 if the JVM has no Vector API. */
  public static int bits() {
    return Loaded.BITS;
  }

  /** The flag makes Java print a warning, so {@code bin/gcl} lets us load the module instead. */
  private static Optional<Module> find() {
    Optional<Module> present = ModuleLayer.boot().findModule(MODULE);
    if (present.isPresent()
        || !Object.class.getModule().isExported("jdk.internal.module", VectorApi.class.getModule())
        || ModuleFinder.ofSystem().find(MODULE).isEmpty()) {
      return present;
    }
    try {
      return Optional.of(
          (Module)
              Class.forName("jdk.internal.module.Modules")
                  .getMethod("loadModule", String.class)
                  .invoke(null, MODULE));
    } catch (ReflectiveOperationException _) {
      return Optional
          .empty(); // a later JDK may not have that method, and describe() names the flag
    }
  }

  private static int preferredBits(Module module) {
    VectorApi.class.getModule().addReads(module);
    try {
      Class<?> shapes = Class.forName(MODULE + ".VectorShape", true, module.getClassLoader());
      return (int)
          shapes.getMethod("vectorBitSize").invoke(shapes.getMethod("preferredShape").invoke(null));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the Vector API of this JDK has changed; use JDK 25", e);
    }
  }
}
