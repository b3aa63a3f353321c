package gcl.internal.transport.mpi;

import gcl.internal.os.LaunchedJob;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.transport.WaitTimeout;
import gcl.internal.transport.mpi.binding.MpiBinding;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.foreign.ForeignBinding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The MPI of this process, which can be started only once, by us or by a host program. */
public final class MpiRuntime {
  /** What MPI may touch for as long as the process lives. */
  private static final List<Object> kept = new ArrayList<>();

  /** JVMs and MPI take seconds to start on a busy cluster, whatever a program's own time-out. */
  private static final Duration SHORTEST_START_LIMIT = Duration.ofMinutes(1);

  // A job that fails to start or to end in good order stays counted, so MPI is never finalised.
  private static boolean worldTaken;
  private static int guestJobs;

  private static volatile @Nullable MpiLifecycle lifecycle;

  private MpiRuntime() {}

  /** Joins a job of all processes, and starts MPI if nobody has. Collective. */
  public static MpiTransport joinWorld(Settings settings) {
    MpiBinding binding = binding(settings);
    int rank = LaunchedJob.detect().map(LaunchedJob::rank).orElse(0);
    WaitTimeout limit = startTimeout(rank, settings);
    if (binding.started()) {
      requireUsable(binding);
    }
    if (!takeWorld()) {
      throw new IllegalStateException(
          "this process is in a job on MPI already, or was in one that failed; run one job at a"
              + " time, and split its communicator to work in groups");
    }
    if (!binding.started()) {
      lifecycle = MpiLifecycle.start(binding, limit, MpiRuntime::takeWorldForExit);
    }
    MpiLifecycle started = lifecycle;
    if (started != null) {
      started.beginJob(limit);
    }
    return new MpiTransport(binding, binding.world(), settings, MpiRuntime::releaseWorld);
  }

  /** Joins a job on the host program's communicator with this Fortran handle. Collective. */
  public static MpiTransport attach(int fortranHandle, Settings settings) {
    if (!ForeignBinding.isLoaded()) {
      throw notStarted();
    }
    ForeignBinding binding = ForeignBinding.load(Optional.empty());
    requireUsable(binding);
    return attach(binding, binding.fromFortran(fortranHandle), settings);
  }

  /** Joins a job on a communicator of the host program. Collective. */
  public static MpiTransport attach(MpiBinding binding, MpiComm comm, Settings settings) {
    requireUsable(binding);
    countGuests(1);
    return new MpiTransport(binding, comm, settings, () -> countGuests(-1));
  }

  /** Throws unless MPI is running, and this thread may call it. */
  public static void requireUsable(MpiBinding binding) {
    if (!binding.started()) {
      throw notStarted();
    } else if (binding.finalised()) {
      throw new IllegalStateException(
          "MPI has been finalised and cannot start again; finalise it after the last job");
    } else if (!binding.allowsAnyThread() && !binding.isMainThread()) {
      throw wrongThread();
    }
  }

  static IllegalStateException wrongThread() {
    return new IllegalStateException(
        "MPI runs below MPI_THREAD_SERIALIZED, so only the thread that started it may call it; call"
            + " from that thread, or have MPI_Init_thread ask for MPI_THREAD_SERIALIZED");
  }

  static synchronized void keepForever(Object memory) {
    kept.add(memory);
  }

  private static MpiBinding binding(Settings settings) {
    String name = settings.get(Setting.TRANSPORT);
    if (name.equals("auto") || name.equals(ForeignBinding.NAME)) {
      return ForeignBinding.load(
          Optional.of(settings.get(Setting.MPI_LIBRARY)).filter(file -> !file.equals("auto")));
    }
    for (MpiBinding binding :
        ServiceLoader.load(MpiBinding.class, MpiBinding.class.getClassLoader())) {
      if (binding.name().equals(name)) {
        return binding;
      }
    }
    throw new IllegalArgumentException(
        ("the transport %s needs gcl-ompi and Open MPI's mpi.jar on the path; build them with"
                + " gcl-ompi/build-mpi-jar, or use the transport mpi")
            .formatted(name));
  }

  static WaitTimeout startTimeout(int rank, Settings settings) {
    return new WaitTimeout(rank, settings, SHORTEST_START_LIMIT);
  }

  private static synchronized boolean takeWorld() {
    boolean free = !worldTaken;
    worldTaken = true;
    return free;
  }

  private static synchronized boolean takeWorldForExit() {
    return guestJobs == 0 && takeWorld();
  }

  private static synchronized void releaseWorld() {
    worldTaken = false;
  }

  private static synchronized void countGuests(int change) {
    guestJobs += change;
  }

  private static IllegalStateException notStarted() {
    return new IllegalStateException(
        "MPI has not been started in this process; call MPI_Init_thread first, or use World.join");
  }
}
