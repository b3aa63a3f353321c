package gcl;

import gcl.comm.Communicator;
import gcl.error.RankFailedException;
import gcl.internal.os.Failure;
import gcl.internal.os.LaunchedJob;
import gcl.internal.runtime.Jobs;
import gcl.internal.runtime.Membership;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.transport.Transport;
import gcl.internal.transport.mpi.MpiRuntime;
import gcl.internal.transport.mpi.MpiTransport;
import gcl.internal.transport.threads.ThreadJob;
import java.lang.Thread.UncaughtExceptionHandler;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Picks the transport for {@link World}, and starts a job on it. */
final class Start {
  private record Joined(Membership membership) implements World {
    @Override
    public Communicator communicator() {
      return membership.world();
    }

    @Override
    public void close() {
      membership.leave();
    }
  }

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

  static void run(OptionalInt ranks, Consumer<Communicator> program) {
    Objects.requireNonNull(program, "program");
    Settings settings = Settings.load();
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

  static World join() {
    Settings settings = Settings.load();
    if (wantsMpi(settings)) {
      return joined(MpiRuntime.joinWorld(settings), settings);
    }
    Transport alone = ThreadJob.alone();
    return new Joined(new Membership(alone, settings, () -> ThreadJob.end(alone)));
  }

  static World attach(int fortranHandle) {
    Settings settings = Settings.load();
    return joined(MpiRuntime.attach(fortranHandle, settings), settings);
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
    return new Joined(new Membership(transport, settings, transport::leave));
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
}
