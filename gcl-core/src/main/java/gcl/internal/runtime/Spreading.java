package gcl.internal.runtime;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.internal.os.Affinity;
import gcl.internal.os.Libc;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Gives each rank of a host its own part of the CPUs that they have between them. */
final class Spreading {
  private Spreading() {}

  static void spread(Communicator comm) {
    try (Communicator host = comm.splitByHost()) {
      int[] pool = host.allReduce(Affinity.get(), Spreading::union, Codec.INTS);
      if (Libc.AVAILABLE) {
        Affinity.set(Affinity.share(pool, host.rank(), host.size()));
      }
    }
  }

  private static int[] union(int[] these, int[] those) {
    return IntStream.concat(Arrays.stream(these), Arrays.stream(those))
        .distinct()
        .sorted()
        .toArray();
  }
}
