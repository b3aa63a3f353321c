package gcl.internal.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The CPUs that the calling thread may run on. A CPU is what Linux numbers: a hardware thread. */
public final class Affinity {
  /** The most that a Linux kernel can be built for. */
  private static final int MAX_CPUS = 8192;

  /** Apart, so that the functions are looked up only where they exist. */
  private static final class Calls {
    static final FunctionDescriptor SIGNATURE =
        FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS);
    static final MethodHandle GET = Libc.function("sched_getaffinity", SIGNATURE);
    static final MethodHandle SET = Libc.function("sched_setaffinity", SIGNATURE);
  }

  private Affinity() {}

  /** Returns the CPUs in ascending order; where the system does not say, all of them. */
  public static int[] get() {
    long[] mask = new long[MAX_CPUS / Long.SIZE];
    return Libc.AVAILABLE && call(Calls.GET, mask)
        ? BitSet.valueOf(mask).stream().toArray()
        : IntStream.range(0, Runtime.getRuntime().availableProcessors()).toArray();
  }

  /** Confines the calling thread to exactly {@code cpus}, or throws and changes nothing. */
  public static void set(int... cpus) {
    if (!Libc.AVAILABLE) {
      throw new UnsupportedOperationException("CPU affinity can be set on Linux alone");
    }
    int[] before = get();
    int[] wanted = Arrays.stream(cpus).distinct().sorted().toArray();
    // Linux drops the CPUs that it does not allow, and succeeds if any is left.
    if (!call(Calls.SET, mask(wanted)) || !Arrays.equals(get(), wanted)) {
      call(Calls.SET, mask(before));
      throw new IllegalArgumentException(
          "this thread cannot be confined to CPUs %s; it may now run on %s"
              .formatted(Arrays.toString(wanted), Arrays.toString(before)));
    }
  }

  /** Returns the part of {@code cpus} that falls to {@code rank} of a host's {@code ranks}. */
  public static int[] share(int[] cpus, int rank, int ranks) {
    return share(cpus, rank, ranks, Affinity::core);
  }

  /** Ranks get whole cores while there are enough, and share CPUs only when those run out too. */
  static int[] share(int[] cpus, int rank, int ranks, IntFunction<String> coreOf) {
    List<List<Integer>> cores =
        List.copyOf(
            Arrays.stream(cpus)
                .boxed()
                .collect(
                    Collectors.groupingBy(coreOf::apply, LinkedHashMap::new, Collectors.toList()))
                .values());
    List<List<Integer>> units =
        ranks <= cores.size() ? cores : cores.stream().flatMap(List::stream).map(List::of).toList();
    int from = (int) ((long) units.size() * rank / ranks);
    int to = Math.max(from + 1, (int) (units.size() * (rank + 1L) / ranks));
    return units.subList(from, to).stream()
        .flatMap(List::stream)
        .mapToInt(cpu -> cpu)
        .sorted()
        .toArray();
  }

  /** Returns how many cores some CPUs lie on. */
  public static int countCores(int[] cpus) {
    return (int) Arrays.stream(cpus).mapToObj(Affinity::core).distinct().count();
  }

  private static String core(int cpu) {
    try {
      return Files.readString(
          Path.of("/sys/devices/system/cpu/cpu" + cpu, "topology/thread_siblings_list"));
    } catch (IOException _) {
      return "alone " + cpu;
    }
  }

  private static long[] mask(int[] cpus) {
    var bits = new BitSet();
    Arrays.stream(cpus).filter(cpu -> cpu >= 0 && cpu < MAX_CPUS).forEach(bits::set);
    return Arrays.copyOf(bits.toLongArray(), MAX_CPUS / Long.SIZE);
  }

  private static boolean call(MethodHandle function, long[] mask) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocateFrom(JAVA_LONG, mask);
      int result = (int) function.invokeExact(0, memory.byteSize(), memory);
      MemorySegment.ofArray(mask).copyFrom(memory);
      return result == 0;
    } catch (Throwable t) {
      throw Libc.failure("the affinity functions", t);
    }
  }

  /** Returns the CPUs that are in either list, ascending. */
  public static int[] union(int[] these, int[] those) {
    return IntStream.concat(Arrays.stream(these), Arrays.stream(those))
        .distinct()
        .sorted()
        .toArray();
  }
}
