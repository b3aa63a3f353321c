package gcl.internal.transport.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gcl.comm.RankProgram;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.error.CommunicationException;
import gcl.error.RankFailedException;
import gcl.internal.runtime.Jobs;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ThreadJobTest {
  private static RankFailedException failure(int ranks, RankProgram program) {
    return assertThrows(
        RankFailedException.class, () -> Jobs.onThreads(ranks, Settings.DEFAULTS, program));
  }

  @Test
  void anExceptionEndsRanksThatWaitOrSleepAndReachesTheCaller() {
    var own = new ArithmeticException("negative density");
    List<Thread> threads = new CopyOnWriteArrayList<>();
    RankFailedException thrown =
        failure(
            4,
            comm -> {
              threads.add(Thread.currentThread());
              comm.barrier();
              switch (comm.rank()) {
                case 2 -> throw own;
                case 3 -> assertThrows(InterruptedException.class, new CountDownLatch(1)::await);
                default -> comm.barrier();
              }
            });
    assertThat(thrown.rank()).isEqualTo(2);
    assertThat(thrown.getCause()).isSameAs(own);
    assertThat(threads).hasSize(4).allMatch(Thread::isDaemon).noneMatch(Thread::isAlive);
  }

  @Test
  void aRankThatIgnoresTheFailureIsGivenUpOn() {
    var stuck = new Semaphore(0);
    RankFailedException thrown =
        failure(
            2,
            comm -> {
              comm.barrier();
              if (comm.rank() == 1) {
                throw new StackOverflowError();
              }
              stuck.acquireUninterruptibly();
            });
    stuck.release();
    assertThat(thrown).hasCauseInstanceOf(StackOverflowError.class);
  }

  @Test
  void twoLongSendsToEachOtherAreADeadlock() {
    assertThat(failure(2, comm -> comm.send(1 - comm.rank(), 7, Span.of(new double[1000]))))
        .hasCauseInstanceOf(CommunicationException.class)
        .hasMessageContainingAll(
            "deadlock",
            "rank 0 waits for rank 1 in send with tag 7",
            "rank 1 waits for rank 0 in send with tag 7");
  }

  @Test
  void twoShortSendsToEachOtherAreNot() {
    Jobs.onThreads(
        2,
        Settings.DEFAULTS,
        comm -> {
          int[] value = {comm.rank()};
          comm.send(1 - comm.rank(), 7, Span.of(value));
          comm.receive(1 - comm.rank(), 7, Span.of(value));
          assertThat(value).containsExactly(1 - comm.rank());
        });
  }

  @Test
  void aWaitForARankThatHasReturnedIsReported() {
    assertThat(
            failure(
                2,
                comm -> {
                  if (comm.rank() == 0) {
                    comm.allReduce(1.0, Reduction.SUM);
                  }
                }))
        .hasMessageContainingAll("rank 1 has returned", "rank 0 waits for rank 1 in allReduce");
  }

  @Test
  void ranksThatStallOftenRaiseNoFalseAlarm() {
    int steps = Boolean.getBoolean("tests.full") ? 5000 : 150;
    Jobs.onThreads(
        5,
        Settings.DEFAULTS,
        comm -> {
          var random = new Random(comm.rank());
          Span data = Span.of(new byte[5000]);
          for (int step = 0; step < steps; step++) {
            // Long enough for the others to stall, and then a chain in which each wakes the next.
            if (comm.rank() == 0) {
              LockSupport.parkNanos(2_000_000 + random.nextInt(1_000_000));
            } else {
              assertThat(comm.receive(comm.rank() - 1, step, data).bytes()).isEqualTo(5000);
            }
            if (comm.rank() < 4) {
              comm.send(comm.rank() + 1, step, data);
            }
            comm.barrier();
          }
        });
  }

  @Test
  void aSlowRankIsNoDeadlockButMeetsTheTimeOut() {
    Settings settings = Settings.DEFAULTS.with(Setting.TIMEOUT, "0.05", "the test");
    assertThat(
            assertThrows(
                RankFailedException.class,
                () ->
                    Jobs.onThreads(
                        2,
                        settings,
                        comm -> {
                          if (comm.rank() == 1) {
                            assertThrows(InterruptedException.class, new CountDownLatch(1)::await);
                          }
                          comm.barrier();
                        })))
        .hasMessageContainingAll("rank 0 waited", "rank 1 in barrier", "GCL_TIMEOUT");
  }

  @Test
  void farMoreRanksThanCoresWork() {
    int ranks = Boolean.getBoolean("tests.full") ? 4001 : 301;
    var right = new AtomicInteger();
    Jobs.onThreads(
        ranks,
        Settings.DEFAULTS,
        comm -> {
          boolean sum = comm.allReduce(comm.rank(), Reduction.SUM) == ranks * (ranks - 1) / 2;
          if (sum && comm.allGather(comm.rank())[ranks - 1] == ranks - 1) {
            right.incrementAndGet();
          }
        });
    assertThat(right).hasValue(ranks);
  }

  @Test
  void anImpossibleNumberOfRanksIsRefused() {
    for (int ranks : new int[] {0, -1, Integer.MAX_VALUE}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ThreadJob.run(ranks, Settings.DEFAULTS, _ -> {}))
          .withMessageContaining("1 to 16384 ranks");
    }
  }
}
