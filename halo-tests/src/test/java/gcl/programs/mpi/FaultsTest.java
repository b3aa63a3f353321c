package gcl.programs.mpi;

import static gcl.programs.mpi.Mpi.MPICH;
import static gcl.programs.mpi.Mpi.OMPI_JAVA;
import static gcl.programs.mpi.Mpi.OPEN_MPI;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each fault ends the job and explains itself. The quick suite gives each to one MPI. */
class FaultsTest {
  @Test
  void anErrorOfAllRanksIsPrintedOnce() {
    for (Mpi mpi : OPEN_MPI.orAll()) {
      Outcome outcome = launch(mpi, Faults.ALL_THROW).run();
      expect(outcome, 2, "gcl: the input is wrong");
      assertThat(outcome.err()).doesNotContain("\tat ");
    }
  }

  @Test
  void oneRanksExceptionEndsTheJob() {
    for (Mpi mpi : OMPI_JAVA.orAll()) {
      expect(
          launch(mpi, Faults.ONE_THROWS).run(),
          3,
          "gcl: rank 2: java.lang.ArithmeticException: the solver diverged");
    }
  }

  @Test
  void aJobOfTheWrongSizeGetsOneError() {
    for (Mpi mpi : MPICH.orAll()) {
      expect(
          launch(mpi, Faults.WRONG_SIZE).run(),
          2,
          "gcl: the program asks for 4 ranks but the job has 3; launch it with -n 4");
    }
  }

  @Test
  void aRankThatReturnsEarlyIsNamed() {
    for (Mpi mpi : MPICH.orAll()) {
      Outcome outcome = launch(mpi, Faults.RETURNS_EARLY).run();
      expect(outcome, 3, "gcl: rank 1 has returned but rank ");
      assertThat(outcome.err()).contains("in barrier");
    }
  }

  @Test
  void closingAJoinedWorldDoesNotHideAnException() {
    for (Mpi mpi : MPICH.orAll()) {
      Outcome outcome = launch(mpi, Faults.THROWS_AFTER_JOINING).run();
      assertThat(outcome.status()).isNotZero();
      assertThat(outcome.err()).contains("ArithmeticException: the solver diverged");
    }
  }

  @Test
  void aRankThatExitsBetweenJobsDoesNotHangInFinalize() {
    for (Mpi mpi : MPICH.orAll()) {
      Outcome outcome = launch(mpi, Faults.EXITS_BETWEEN_JOBS).run();
      assertThat(outcome.status()).isNotZero();
      assertThat(outcome.err()).contains("rank 1 has exited instead of joining this job");
    }
  }

  @Test
  void aWaitEndsAtTheTimeOut() {
    for (Mpi mpi : MPICH.orAll()) {
      Outcome outcome = launch(mpi, Faults.NEVER_ANSWERS).env("GCL_TIMEOUT", "0.5").run();
      expect(outcome, 3, "raise GCL_TIMEOUT");
    }
  }

  /** The job has a /dev/shm of its own, so that other jobs' files do not count. */
  @Test
  void aRankThatDiesLeavesNoSharedMemory() {
    Namespaces.assumeAllowed();
    String script =
        "mount -t tmpfs shm /dev/shm && { \"$@\"; echo \"status $?, left [$(ls -A /dev/shm)]\"; }";
    MPICH.assumeInstalled();
    List<String> job = List.of("sh", "-c", script, "sh", MPICH.launcher, "-n", "3");
    Outcome outcome =
        Namespaces.inOwn(job, MPICH.java(Faults.class.getName(), Faults.DIES.name())).run();
    assertThat(outcome.out())
        .containsPattern("dying on (ring|buffers)")
        .containsPattern("status [1-9]\\d*, left \\[]");
  }

  @Test
  void aLibraryOfAnotherMpiIsNoticed() {
    OPEN_MPI.assumeInstalled();
    Outcome outcome = launch(MPICH, Faults.ALL_THROW).env("GCL_MPI_LIBRARY", "libmpi.so.40").run();
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).contains("started 3 ranks but libmpi.so.40 sees only one");
  }

  private static Gcl launch(Mpi mpi, Faults fault) {
    return mpi.launch(3, Faults.class.getName(), fault.name());
  }

  private static void expect(Outcome outcome, int status, String text) {
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(status);
    assertThat(outcome.err()).containsOnlyOnce("gcl: ").contains(text);
  }
}
