package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The memory of a job's largest process, just after a garbage collection. What only Linux tells is
 * 0 elsewhere.
 *
 * @param heap the bytes of live objects
 * @param resident the bytes in RAM, which include the JIT's code and the heap's spare room
 * @param mappings the regions of the address space, of which a process may only have so many
 */
record MemoryUse(long heap, long resident, long mappings) {
  /** Collective. */
  static MemoryUse measure(Communicator comm) {
    boolean measuresProcess = comm.rank() == 0 || !comm.transport().equals("threads");
    comm.barrier();
    long[] use = measuresProcess ? ofThisProcess() : new long[3];
    comm.allReduce(Span.of(use), Reduction.MAX);
    return new MemoryUse(use[0], use[1], use[2]);
  }

  private static long[] ofThisProcess() {
    System.gc();
    long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    long kib =
        lines("status").stream()
            .filter(line -> line.startsWith("VmRSS:"))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
            .sum();
    return new long[] {heap, kib << 10, lines("maps").size()};
  }

  private static List<String> lines(String file) {
    try {
      return Files.readAllLines(Path.of("/proc/self", file));
    } catch (IOException _) {
      return List.of();
    }
  }
}
