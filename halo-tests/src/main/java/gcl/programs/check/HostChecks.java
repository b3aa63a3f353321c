package gcl.programs.check;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.internal.os.Libc;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The clock and the CPUs. */
final class HostChecks {
  static final List<Check> ALL =
      List.of(
          new Check("host.clock", HostChecks::clock),
          new Check("host.affinity", HostChecks::affinity));

  private HostChecks() {}

  private static void clock(Communicator comm, CheckRun run) {
    double resolution = comm.timeResolution();
    run.expect("the resolution is above 0 and under 20 ms", 0 < resolution && resolution < 0.02);
    double start = comm.time();
    for (long begun = System.nanoTime(); System.nanoTime() - begun < 5_000_000; ) {
      LockSupport.parkNanos(1_000_000);
    }
    double passed = comm.time() - start;
    run.expect("the clock counts seconds", 0.004 < passed && passed < 1000);
  }

  private static void affinity(Communicator comm, CheckRun run) {
    int[] before = comm.affinity();
    run.expect("the rank has a CPU", before.length > 0);
    if (!Libc.AVAILABLE) {
      return;
    }
    int[] one = {before[comm.rank() % before.length]};
    comm.setAffinity(one);
    run.expect("the CPUs that were set", comm.affinity(), one);
    run.expectBadInput(() -> comm.setAffinity(one[0], 1 << 20), "1048576");
    run.expect("the CPUs after a refusal", comm.affinity(), one);
    comm.setAffinity(before);
    comm.spreadOverCores();
    int[] share = comm.affinity();
    comm.setAffinity(before);
    try (Communicator host = comm.splitByHost()) {
      int[] pool = Arrays.stream(gatherSorted(host, before)).distinct().toArray();
      int[] shares = gatherSorted(host, share);
      run.expect("the CPUs in use", Arrays.stream(shares).distinct().toArray(), pool);
      run.expect("the CPUs in all shares", shares.length, Math.max(pool.length, host.size()));
    }
  }

  private static int[] gatherSorted(Communicator host, int[] cpus) {
    return host.allGather(cpus, Codec.INTS).stream()
        .flatMapToInt(Arrays::stream)
        .sorted()
        .toArray();
  }
}
