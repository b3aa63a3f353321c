package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.internal.runtime.Jobs;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job that is merely slow is never ended, however short the time-out. */
class SlowJobTest {
  private static final long LONGER_THAN_THE_TIME_OUT = 3000;

  /** As a profiler's would, this takes its time. */
  private static final String SLOW_FINALIZE =
      """
      #include <mpi.h>
      #include <unistd.h>
      static int linger(MPI_Comm comm, int key, void *value, void *extra) {
        sleep(7);
        return MPI_SUCCESS;
      }
      void slow_finalize(void) {
        int key;
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, linger, &key, 0);
        MPI_Comm_set_attr(MPI_COMM_SELF, key, 0);
      }
      """;

  /** The ranks' side: rank 0 works on alone at the end of a job, and then after it. */
  static final class Ranks {
    public static void main(String[] args) {
      int[] rank = new int[1];
      World.run(
          comm -> {
            rank[0] = comm.rank();
            Faults.sleep(rank[0] == 0 ? LONGER_THAN_THE_TIME_OUT : 0);
          });
      Faults.sleep(rank[0] == 0 ? LONGER_THAN_THE_TIME_OUT : 0);
      System.out.println("rank " + rank[0] + " is done");
      call(args[0]);
    }

    @SuppressWarnings("restricted")
    private static void call(String library) {
      var function =
          SymbolLookup.libraryLookup(Path.of(library), Arena.global()).findOrThrow("slow_finalize");
      try {
        Linker.nativeLinker().downcallHandle(function, FunctionDescriptor.ofVoid()).invokeExact();
      } catch (Throwable t) {
        throw new AssertionError(t);
      }
    }
  }

  @Test
  @Tag("slow")
  void oneRankMayWorkOnAloneAndMpiMayTakeLongToEnd(@TempDir Path folder) throws IOException {
    Gcl.assumeInstalled("mpicc.openmpi");
    Path source = Files.writeString(folder.resolve("slow.c"), SLOW_FINALIZE);
    String library = folder.resolve("libslow.so").toString();
    Outcome built =
        Gcl.process("mpicc.openmpi", "-shared", "-fPIC", "-o", library, source + "").run();
    assertThat(built.status()).as("%s", built).isZero();
    Outcome outcome =
        Mpi.OPEN_MPI.launch(2, Ranks.class.getName(), library).env("GCL_TIMEOUT", "2").run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out()).contains("rank 0 is done", "rank 1 is done");
    assertThat(outcome.err()).isEmpty();
  }

  /** The ranks' side: rank 1 exits, and rank 0 sends it a signal while it waits to finalise. */
  static final class Signalled {
    public static void main(String[] args) {
      long[] other = new long[1];
      World.run(comm -> other[0] = comm.allGather(ProcessHandle.current().pid())[1]);
      while (other[0] != ProcessHandle.current().pid()) {
        Faults.sleep(1000);
        ProcessHandle.of(other[0]).ifPresent(ProcessHandle::destroy);
      }
    }
  }

  @Test
  void aRankThatWaitsToExitStillObeysASignal() {
    Outcome outcome = Mpi.OPEN_MPI.launch(2, Signalled.class.getName()).run();
    assertThat(outcome.err()).as("%s", outcome).containsPattern("rank 1 .* signal 15");
  }

  @Test
  void aRankThatWorksBetweenPollsIsNotWaiting() {
    Settings settings = Settings.DEFAULTS.with(Setting.TIMEOUT, "0.5", "the test");
    Jobs.onThreads(2, settings, SlowJobTest::workUnlessToldToStop);
  }

  @Test
  void aLoopMayPollUntilItsOwnDeadline() {
    pollWhileRankZeroWaits(2, () -> Faults.sleep(10));
  }

  @Test
  @Tag("slow")
  void aLoopMayDoLittleBetweenItsPollsOrLeaveTheWorkToAPool() {
    double[] x = {0.5};
    pollWhileRankZeroWaits(
        12, () -> IntStream.range(0, 50).forEach(_ -> x[0] = StrictMath.cos(x[0])));
    pollWhileRankZeroWaits(12, () -> CompletableFuture.runAsync(Faults::workBriefly).join());
  }

  private static void pollWhileRankZeroWaits(double seconds, Runnable between) {
    World.run(
        2,
        comm -> {
          for (double end = comm.time() + seconds;
              comm.rank() == 1 && comm.time() < end;
              between.run()) {
            if (comm.tryProbe(0, 0).isPresent()) {
              throw new AssertionError("nothing was sent");
            }
          }
          assertThat(comm.allReduce(1, Reduction.SUM)).isEqualTo(2);
        });
  }

  private static void workUnlessToldToStop(Communicator comm) {
    if (comm.rank() == 1) { // and rank 0 returns at once, with no word
      Request stop = comm.startReceive(0, 0, Span.of(new int[1]));
      for (double end = comm.time() + 2; comm.time() < end; Faults.workBriefly()) {
        assertThat(stop.test()).isFalse();
      }
    }
  }
}
