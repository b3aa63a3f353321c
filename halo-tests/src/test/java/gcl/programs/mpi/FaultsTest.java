package gcl.programs.mpi;

import static gcl.programs.mpi.Mpi.MPICH;
import static gcl.programs.mpi.Mpi.OMPI_JAVA;
import static gcl.programs.mpi.Mpi.OPEN_MPI;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.RankProgram;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Each fault ends the job, explains itself and leaves nothing. The quick suite gives each to
 * threads and to one MPI.
 */
class FaultsTest {
  private static final Map<String, String> NO_TIME_OUT = Map.of("timeout", "never");
  private static final String NO_MESSAGE =
      "rank 1 has returned but rank 2 waits for rank 1 in receive with tag 5";
  private static final String IN_STEP_2 = " in end() of the exchange of \"u\", step 2";

  @Test
  void anErrorOfAllRanksIsPrintedOnce() {
    for (Outcome outcome : everywhere(OPEN_MPI, Faults.ALL_THROW, NO_TIME_OUT)) {
      expect(outcome, 2, "gcl: the input is wrong");
      assertThat(outcome.err()).doesNotContain("\tat ");
    }
  }

  @Test
  void oneRanksExceptionEndsTheJob() {
    for (Outcome outcome : everywhere(OMPI_JAVA, Faults.ONE_THROWS, NO_TIME_OUT)) {
      expect(outcome, 3, "gcl: rank 1: java.lang.ArithmeticException: the solver diverged");
    }
  }

  @Test
  void aRankThatReturnsEarlyIsNamedWhileAnotherComputes() {
    for (Outcome outcome : everywhere(MPICH, Faults.RETURNS_EARLY, NO_TIME_OUT)) {
      expect(outcome, 3, "gcl: rank 1 has returned but rank 2 waits for rank 1" + IN_STEP_2);
    }
  }

  @Test
  void aDeadlockNeedsNoTimeOut() {
    String checking = Mpi.FULL ? "off" : "on"; // in which MPI is quicker to a verdict
    var settings = Map.of("timeout", "never", "checking", checking);
    for (Outcome outcome : everywhere(OPEN_MPI, Faults.DEADLOCK, settings)) {
      expect(outcome, 3, "deadlock: rank 0 waits for rank 1" + IN_STEP_2);
      assertThat(outcome.err())
          .containsPattern("rank 1 waits for rank 0 in barrier, collective \\d+; rank 2 waits");
    }
  }

  @Test
  @Tag("slow")
  void aWaitSpeaksUpAndThenEndsAtTheTimeOut() {
    // A slow start is a wait too, and doubles the time to the next warning.
    var settings = Map.of("warn-after", "0.3", "timeout", Mpi.FULL ? "10" : "6");
    for (Outcome outcome : everywhere(MPICH, Faults.NEVER_ANSWERS, settings)) {
      assertThat(outcome.status()).as("%s", outcome).isEqualTo(3);
      assertThat(outcome.err())
          .containsSubsequence(
              "gcl: rank 2 has waited ",
              " s for rank 1" + IN_STEP_2 + ", and goes on waiting",
              "gcl: rank 2 waited ",
              " s for rank 1" + IN_STEP_2,
              "raise GCL_TIMEOUT");
    }
  }

  @Test
  void aRankThatHasReturnedSpeaksUpOnThreads() {
    RankProgram program =
        comm -> {
          if (comm.rank() == 1) {
            Faults.sleep(3000);
            throw new IllegalStateException("at last");
          }
        };
    Outcome outcome = Aftermath.onThreads(() -> World.run(2, program), Map.of("warn-after", "0.3"));
    assertThat(outcome.err()).contains(" s for the end of the job, and goes on waiting");
  }

  @Test
  @Tag("slow")
  void pollingARankThatHasReturnedFails() {
    for (Outcome outcome : everywhere(OPEN_MPI, Faults.POLLS_EXCHANGE, NO_TIME_OUT)) {
      expect(outcome, 3, "gcl: rank 1 has returned but rank 2 waits for rank 1" + IN_STEP_2);
    }
  }

  @Test
  @Tag("slow")
  void soDoesALoopThatOnlyPollsForItsMessage() {
    expect(Aftermath.onThreads(Faults.POLLS_REQUEST::run, NO_TIME_OUT), 3, NO_MESSAGE);
  }

  @Test
  @Tag("slow")
  void pollingCountsInTheReportsOfMpiAndInADeadlock() {
    for (Mpi mpi : MPICH.orAll()) {
      expect(launch(mpi, Faults.POLLS_REQUEST, NO_TIME_OUT), 3, NO_MESSAGE);
    }
    var settings = Map.of("timeout", "never", "checking", "on");
    for (Outcome outcome : everywhere(OPEN_MPI, Faults.POLLS_IN_DEADLOCK, settings)) {
      expect(outcome, 3, "; rank 2 waits for rank 1" + IN_STEP_2);
    }
  }

  @Test
  void pollingSpeaksUpAndThenEndsAtTheTimeOut() {
    Outcome outcome =
        Aftermath.onThreads(
            Faults.POLLS_FOR_EVER::run, Map.of("warn-after", "0.3", "timeout", "4"));
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.err())
        .containsSubsequence(
            " s for rank 1 in tryProbe with tag 5, and goes on waiting",
            "gcl: rank 2 waited ",
            " s for rank 1 in tryProbe with tag 5");
  }

  @Test
  @Tag("slow")
  void aFullHeapEndsTheJob() {
    String main = Faults.class.getName();
    for (String collector : List.of("-XX:+UseG1GC", "-XX:+UseSerialGC")) {
      Outcome outcome = alone(Faults.FILLS_HEAP, "-Xmx32m", collector);
      assertThat(outcome.status()).as("%s", outcome).isEqualTo(3);
      assertThat(outcome.err()).contains("OutOfMemoryError");
    }
    for (Mpi mpi : OPEN_MPI.orAll()) {
      Outcome outcome = mpi.launch(3, main, "FILLS_HEAP").env("JAVA_TOOL_OPTIONS", "-Xmx32m").run();
      assertThat(outcome.status()).as("%s", outcome).isEqualTo(3);
      assertThat(outcome.err()).contains("OutOfMemoryError");
    }
  }

  @Test
  void threadsEndAPlainJvmWithTheStatusOfMpi() {
    assertThat(alone(Faults.ALL_THROW).status()).isEqualTo(2);
    expect(alone(Faults.EXITS), 3, "rank 1 has called System.exit inside its job");
    expect(alone(Faults.EXITS_IN_ANOTHER_THREAD), 3, "a thread has called System.exit while rank");
  }

  @Test
  void aKilledRankIsNamed() {
    Outcome interrupted = Aftermath.onThreads(Faults.KILLED::run, NO_TIME_OUT);
    expect(interrupted, 3, "gcl: rank 1 was interrupted while it waited for rank 0 in receive");
    for (Mpi mpi : MPICH.orAll()) {
      Outcome outcome = launch(mpi, Faults.KILLED, NO_TIME_OUT);
      assertThat(outcome.status()).isNotZero();
      assertThat(outcome.out()).containsPattern("going wrong on (ring|buffers)");
      assertThat(outcome.out() + outcome.err()) // in the launcher's words
          .containsPattern(mpi == MPICH ? "PID \\d+ RUNNING AT" : "rank 1 .* signal 9");
    }
  }

  @Test
  void aRankThatCallsExitIsNamed() {
    for (Mpi mpi : OPEN_MPI.orAll()) {
      Outcome outcome = launch(mpi, Faults.EXITS, NO_TIME_OUT);
      assertThat(outcome.status()).as("%s", outcome).isNotZero();
      assertThat(outcome.err()).contains("gcl: rank 1 has called System.exit inside its job");
    }
  }

  @Test
  @Tag("slow")
  void aJobOfTheWrongSizeGetsOneError() {
    for (Mpi mpi : MPICH.orAll()) {
      expect(
          launch(mpi, Faults.WRONG_SIZE, NO_TIME_OUT),
          2,
          "gcl: the program asks for 4 ranks but the job has 3; launch it with -n 4");
    }
  }

  @Test
  void badInputThatOneRankMeetsBeforeMpiStartsEndsTheJob() {
    String script = "exec \"$0\" commtest --ie=$((${PMI_RANK:-$OMPI_COMM_WORLD_RANK} ? -1 : 8))";
    for (Mpi mpi : Mpi.FULL ? List.of(MPICH, OPEN_MPI) : List.of(MPICH)) {
      mpi.assumeInstalled();
      Gcl job = mpi.prepare(Gcl.process(mpi.launcher, "-n", "2", "sh", "-c", script, Gcl.SCRIPT));
      expect(job.run(), 2, "gcl: rank 1: --ie is \"-1\"");
    }
  }

  @Test
  @Tag("slow")
  void closingAJoinedWorldDoesNotHideAnException() {
    for (Mpi mpi : MPICH.orAll()) {
      Outcome outcome = launch(mpi, Faults.THROWS_AFTER_JOINING, NO_TIME_OUT);
      assertThat(outcome.status()).isNotZero();
      assertThat(outcome.err()).contains("ArithmeticException: the solver diverged");
    }
  }

  @Test
  @Tag("slow")
  void aRankThatExitsBetweenJobsDoesNotHangInFinalize() {
    for (Mpi mpi : MPICH.orAll()) {
      Outcome outcome = launch(mpi, Faults.EXITS_BETWEEN_JOBS, NO_TIME_OUT);
      assertThat(outcome.status()).isNotZero();
      assertThat(outcome.err()).contains("rank 1 has exited instead of joining this job");
    }
  }

  @Test
  void aLibraryOfAnotherMpiIsNoticed() {
    OPEN_MPI.assumeInstalled();
    Outcome outcome = launch(MPICH, Faults.ALL_THROW, Map.of("mpi-library", "libmpi.so.40"));
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).contains("started 3 ranks but libmpi.so.40 sees only one");
  }

  /** Returns the outcomes one by one, so that threads are judged even where MPI is missing. */
  private static Iterable<Outcome> everywhere(Mpi mpi, Faults fault, Map<String, String> settings) {
    return () ->
        Stream.concat(
                Stream.of(Aftermath.onThreads(fault::run, settings)),
                mpi.orAll().stream().map(each -> launch(each, fault, settings)))
            .iterator();
  }

  /** Runs a fault on threads, in a JVM of its own. */
  private static Outcome alone(Faults fault, String... flags) {
    List<String> java = new ArrayList<>(OPEN_MPI.java(Faults.class.getName(), fault.name()));
    java.remove("-XX:+UseSerialGC");
    java.addAll(1, List.of(flags));
    return Gcl.process(java.toArray(String[]::new)).run();
  }

  private static Outcome launch(Mpi mpi, Faults fault, Map<String, String> settings) {
    return Aftermath.onMpi(mpi, 3, Faults.class, fault.name(), settings);
  }

  private static void expect(Outcome outcome, int status, String text) {
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(status);
    assertThat(outcome.err()).containsOnlyOnce("gcl: ").contains(text);
  }
}
