package gcl.internal.os;

import java.io.File;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/**
 * Takes over one of the process's signals until it is closed. The JDK's only way to do that is
 * {@code sun.misc.Signal}, which the compiler always warns of, so this reaches it by reflection.
 */
public final class SignalHandler implements AutoCloseable {
  /** The signal by which schedulers and launchers give notice. Windows has none. */
  public static final List<String> USER_SIGNALS =
      File.separatorChar == '/' ? List.of("USR1") : List.of();

  private final String name;
  private final Object earlier;

  /** Has another thread run {@code action} at each signal of this name, such as {@code TERM}. */
  public SignalHandler(String name, Runnable action) {
    this.name = name;
    try {
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      earlier =
          install(
              MethodHandleProxies.asInterfaceInstance(
                  Class.forName("sun.misc.SignalHandler"),
                  MethodHandles.dropArguments(run, 0, Object.class)));
    } catch (ReflectiveOperationException e) {
      throw cannotHandle(e);
    }
  }

  /** Gives the signal back to whatever had it before. */
  @Override
  public void close() {
    try {
      install(earlier);
    } catch (ReflectiveOperationException e) {
      throw cannotHandle(e);
    }
  }

  private Object install(Object handler) throws ReflectiveOperationException {
    Class<?> signal = Class.forName("sun.misc.Signal");
    return signal
        .getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"))
        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
  }

  private IllegalStateException cannotHandle(ReflectiveOperationException e) {
    return new IllegalStateException(
        "this JVM cannot handle SIG%s; run it without -Xrs".formatted(name), e);
  }
}
