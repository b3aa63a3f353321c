package gcl.internal.os;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Map;

/** Makes this process run another program, which Java has no call for. */
public final class Exec {
  private Exec() {}

  /** Runs {@code words} with more variables. Returns only to say that it cannot. */
  public static RuntimeException replaceThisProcess(
      Map<String, String> variables, List<String> words) {
    variables.forEach((name, value) -> Libc.setVariable(name, value, /* replaces= */ true));
    MethodHandle execvp = Libc.function("execvp", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS));
    System.out.flush();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment argv = arena.allocate(ADDRESS, words.size() + 1L); // the last stays NULL
      for (int i = 0; i < words.size(); i++) {
        argv.setAtIndex(ADDRESS, i, arena.allocateFrom(words.get(i)));
      }
      execvp.invokeExact(argv.getAtIndex(ADDRESS, 0), argv);
    } catch (Throwable e) {
      return Libc.failure("execvp", e);
    }
    return new IllegalArgumentException(
        "cannot start %s; check that it exists and may be run".formatted(words.getFirst()));
  }
}
