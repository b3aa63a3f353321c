package gcl.gpu;

import gcl.grid.DeviceMode;
import gcl.internal.spi.RankServices;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The modes that one device's exchanges may take. */
final class Modes {
  private final Sharing sharing;
  private Optional<DeviceMode> named = Optional.empty();
  private boolean streamOrder;

  Modes(Sharing sharing) {
    this.sharing = sharing;
  }

  /** Throws unless the mode gpu can run among these ranks, who share devices like this. */
  static void requireGpu(RankServices ranks, Sharing sharing) {
    if (isPartOfProcess(ranks)) {
      throw refusal(
          "the grid uses only some of this process's ranks, and a driver call by one of the others could block its kernels");
    }
    requireNone(sharing.againstGpuMode());
  }

  /** Takes the user's word. */
  void name(DeviceMode mode) {
    if (mode == DeviceMode.GPU) {
      requireNone(sharing.againstGpuMode());
    }
    named = Optional.of(mode);
  }

  void allowStreamOrder() {
    streamOrder = true;
  }

  DeviceMode usual() {
    return named.orElse(streamOrder ? DeviceMode.ASYNC : DeviceMode.SYNC);
  }

  /**
   * No driver promises that kernels run side by side, so only the user picks gpu where they must.
   * Nor is mpi tried if that would give MPI device addresses: one that wrongly claims to take them
   * would crash a job that needs no messages. Collective.
   */
  List<DeviceMode> allowed(RankServices ranks, boolean awareMpi) {
    boolean anyAwareMpi = ranks.communicator().any(awareMpi);
    if (named.isPresent()) {
      return List.of(named.get());
    }
    List<DeviceMode> modes = new ArrayList<>();
    if (streamOrder) {
      modes.add(DeviceMode.ASYNC);
      if (!sharing.anyShared() && sharing.againstGpuMode().isEmpty() && !isPartOfProcess(ranks)) {
        modes.add(DeviceMode.GPU);
      }
    }
    modes.add(DeviceMode.SYNC);
    if (!anyAwareMpi) {
      modes.add(DeviceMode.MPI);
    }
    return List.copyOf(modes);
  }

  private static boolean isPartOfProcess(RankServices ranks) {
    int size = ranks.communicator().size();
    return size > 1 && size < ranks.ranksInProcess();
  }

  private static void requireNone(Optional<String> cause) {
    if (cause.isPresent()) {
      throw refusal(cause.get());
    }
  }

  private static IllegalArgumentException refusal(String cause) {
    return new IllegalArgumentException(
        "the mode gpu cannot run here: " + cause + "; use the mode async");
  }
}
