package gcl.gpu;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.gpu.driver.Driver;
import gcl.gpu.driver.Traits;
import gcl.internal.spi.RankServices;
import java.util.Collections;
import java.util.Optional;

/**
 * How ranks share their devices.
 *
 * @param sharers the ranks on this rank's device, itself included
 * @param anyShared whether any two ranks have the same device; the same on all ranks
 * @param againstGpuMode why kernels cannot wait for each other; the same on all ranks
 */
record Sharing(int sharers, boolean anyShared, Optional<String> againstGpuMode) {
  /** No driver promises that kernels run side by side, so we rely on it for no more than this. */
  private static final int MOST_WAITING_KERNELS = 2;

  /** Collective. */
  static Sharing of(RankServices ranks, Driver driver) {
    try (Communicator host = ranks.communicator().splitByHost()) {
      return of(ranks, host, driver);
    }
  }

  private static Sharing of(RankServices ranks, Communicator host, Driver driver) {
    Traits traits = driver.traits();
    String own = traits.identity();
    int sharers = Collections.frequency(host.allGather(own, Codec.STRING), own);
    // Processes have pools or contexts of their own, which the system runs in turn.
    boolean oneProcess = ranks.isOneProcess();
    int most = Math.min(MOST_WAITING_KERNELS, traits.units());
    String queue = driver.queueName().orElse("");
    boolean ownQueue =
        Collections.frequency(host.allGather(queue, Codec.STRING), queue) == 1 && !queue.isEmpty();
    String cause = "";
    if (!traits.coherent()) {
      cause = "the driver shows no flags in host memory to a kernel that runs on " + traits.name();
    } else if (oneProcess && sharers > 1 && !traits.concurrent()) {
      cause =
          "ranks of one process share %s, which runs one kernel at a time".formatted(traits.name());
    } else if (oneProcess && sharers > most) {
      cause =
          "%d ranks of one process share %s, and beyond %d their waiting kernels can starve each other"
              .formatted(sharers, traits.name(), most);
    } else if (oneProcess && sharers > 1 && !ownQueue) {
      cause = "ranks that share a device also share a queue, or one is in CUDA's default stream";
    }
    return new Sharing(
        sharers,
        ranks.communicator().any(sharers > 1),
        ranks.firstComplaint(Optional.of(cause).filter(text -> !text.isEmpty())));
  }
}
