package gcl.internal.job;

import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.RankFunction;
import gcl.comm.RankProgram;
import gcl.error.RankFailedException;
import gcl.internal.os.Failure;
import gcl.internal.os.LaunchedJob;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.Jobs;
import gcl.internal.runtime.Profiling;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.transport.Transport;
import gcl.internal.transport.mpi.MpiRuntime;
import gcl.internal.transport.mpi.MpiTransport;
import gcl.internal.transport.mpi.binding.MpiBinding;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.foreign.ForeignBinding;
import gcl.internal.transport.threads.ThreadJob;
import java.lang.Thread.UncaughtExceptionHandler;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Picks the transport for {@link World}, and starts a job on it. */
public final class Start {

  private record Exiting(UncaughtExceptionHandler usual) implements UncaughtExceptionHandler {
    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
      usual.uncaughtException(thread, thrown);
      if (thrown instanceof RankFailedException) {
        System.exit(Failure.of(thrown).status());
      }
    }
  }

  private Start() {}

  public static void run(OptionalInt ranks, RankProgram program) {
    Objects.requireNonNull(program, "program");
    run(ranks, Settings.load(), program);
  }

  private static void run(OptionalInt ranks, Settings settings, RankProgram program) {
    if (!wantsMpi(settings)) {
      setExitStatusOfFailures();
      Jobs.onThreads(ranks.orElseGet(() -> settings.get(Setting.RANKS)), settings, program);
      return;
    }
    MpiTransport transport = MpiRuntime.joinWorld(settings);
    transport.runAndLeave(
        () -> {
          ranks.ifPresent(asked -> requireSize(transport.wire().size(), asked));
          Jobs.run(transport, settings, program);
        });
  }

  public static <T> T call(OptionalInt ranks, RankFunction<T> program) {
    Objects.requireNonNull(program, "program");
    Settings settings = Settings.load();
    boolean ownProcess = wantsMpi(settings);
    var result = new CompletableFuture<T>();
    run(
        ranks,
        settings,
        comm -> {
          T value = program.call(comm);
          if (ownProcess || comm.rank() == 0) {
            result.complete(value);
          }
        });
    return result.resultNow();
  }

  public static World join() {
    Settings settings = Settings.load();
    if (wantsMpi(settings)) {
      return joined(MpiRuntime.joinWorld(settings), settings);
    }
    Transport alone = ThreadJob.alone();
    return new Membership(alone, settings, () -> ThreadJob.end(alone));
  }

  public static World attach(int fortranHandle) {
    Settings settings = Settings.load();
    return joined(MpiRuntime.attach(fortranHandle, settings), settings);
  }

  /** Joins a job on another binding. It asks for {@code comm} only if MPI may be called. */
  public static World attach(MpiBinding binding, Supplier<MpiComm> comm) {
    Settings settings = Settings.load();
    MpiRuntime.requireUsable(binding);
    return joined(MpiRuntime.attach(binding, comm.get(), settings), settings);
  }

  /** Returns whether this process has loaded an MPI library. */
  public static boolean hasLoadedMpi() {
    return ForeignBinding.isLoaded();
  }

  /** Returns the version and the file of this MPI library, or of the one that a job would find. */
  public static String describeMpi(Optional<String> file) {
    return ForeignBinding.describe(file);
  }

  /** Has a failed job that ends {@code main} give the status it would on MPI, and not Java's 1. */
  private static void setExitStatusOfFailures() {
    Thread caller = Thread.currentThread();
    UncaughtExceptionHandler usual = caller.getUncaughtExceptionHandler();
    if (caller.getName().equals("main") && !(usual instanceof Exiting)) {
      caller.setUncaughtExceptionHandler(new Exiting(usual));
    }
  }

  private static World joined(MpiTransport transport, Settings settings) {
    return new Membership(transport, settings, transport::leave);
  }

  private static boolean wantsMpi(Settings settings) {
    return switch (settings.get(Setting.TRANSPORT)) {
      case "auto" -> LaunchedJob.detect().isPresent();
      case "threads" -> false;
      default -> true;
    };
  }

  private static void requireSize(int size, int asked) {
    if (size != asked) {
      throw new IllegalArgumentException(
          "the program asks for %d ranks but the job has %d; launch it with -n %d"
              .formatted(asked, size, asked));
    }
  }

  /** One rank's part in a job that the program itself joins and leaves. */
  public static final class Membership implements World {
    private final GroupCommunicator world;
    private final Runnable report;
    private final Runnable disconnect;

    /**
     * Joins the job. Collective.
     *
     * @param disconnect ends the transport, with all other ranks
     */
    public Membership(Transport transport, Settings settings, Runnable disconnect) {
      this.disconnect = disconnect;
      try {
        world = Jobs.join(transport, settings);
        report = Profiling.start(world, settings);
      } catch (IllegalArgumentException e) { // which all ranks throw alike
        disconnect.run();
        throw e;
      }
    }

    @Override
    public Communicator communicator() {
      return world;
    }

    @Override
    public void close() {
      try {
        Jobs.finish(world, report);
      } finally {
        world.context().leave();
        disconnect.run();
      }
      world.context().leakTracker().requireAllClosed();
    }
  }
}
