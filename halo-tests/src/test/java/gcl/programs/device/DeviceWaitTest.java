package gcl.programs.device;

import static gcl.memory.ScalarType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.comm.Communicator;
import gcl.error.CommunicationException;
import gcl.error.RankFailedException;
import gcl.gpu.trial.Handicaps;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.Grid;
import gcl.halo.HaloExchange;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A device that waits, for too long or for nobody. */
@Timeout(120)
@Tag("long")
class DeviceWaitTest {
  private static final String[] TIMED_OUT = {
    "device of rank 0 timed out waiting for rank 1", "\"u\", step 1"
  };

  @ParameterizedTest
  @CsvSource({"OPENCL,async", "OPENCL,gpu", "CUDA,async", "CUDA,gpu"})
  void theHostRunsAheadOfABlockedDevice(Backend backend, String mode) {
    backend.run(
        2,
        Map.of("mode", mode),
        (comm, device) -> {
          try (Grid grid = DeviceFieldTest.open(comm)) {
            HaloExchange halo = HaloExchange.plan(grid.field("u").on(device, DOUBLE));
            comm.barrier();
            Runnable release = comm.rank() == 0 ? Raw.block(device) : () -> {};
            for (int step = 0; step < 3; step++) {
              halo.exchange();
              halo.begin();
              halo.end();
            }
            comm.barrier();
            assertThat(halo.counters().steps()).isEqualTo(6);
            release.run();
          }
        });
  }

  /** Rank 0's device goes on only when both ranks have napped far longer than a deadlock takes. */
  @ParameterizedTest
  @CsvSource({"OPENCL,sync", "CUDA,mpi", "CUDA,async"})
  void aSlowDeviceIsNoDeadlock(Backend backend, String mode) {
    var ranks = new Thread[2];
    var released = new AtomicBoolean();
    backend.run(
        2,
        Map.of("mode", mode),
        (comm, device) -> {
          try (Grid grid = DeviceFieldTest.open(comm)) {
            HaloExchange halo = HaloExchange.plan(grid.field("u").on(device, DOUBLE));
            ranks[comm.rank()] = Thread.currentThread();
            comm.barrier();
            if (comm.rank() == 0) {
              Runnable release = Raw.block(device);
              Thread.ofVirtual()
                  .start(
                      () -> {
                        awaitNaps(ranks);
                        released.set(true);
                        release.run();
                      });
            }
            halo.exchange();
            device.finish();
            assertThat(released).isTrue();
          }
        });
  }

  @Test
  void theDeviceWaitsAsLongAsTheSettingSays() {
    Backend.CUDA.run(
        2,
        Map.of("mode", "gpu", "timeout", "777"),
        (comm, device) -> {
          try (Grid grid = DeviceFieldTest.open(comm)) {
            HaloExchange.plan(grid.field("u").on(device, DOUBLE)).exchange();
            assertThat(StandIn.timeout()).hasSeconds(777);
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"OPENCL,async", "OPENCL,gpu", "CUDA,async", "CUDA,gpu"})
  void aWaitOnTheDeviceTimesOutAndIsReported(Backend backend, String mode) {
    var drained = new CompletableFuture<Boolean>();
    backend.run(
        2,
        Map.of("mode", mode),
        (comm, device) -> {
          timeOut(comm, device, drained);
          // Rank 0's device has gone on, and may have overwritten what rank 1 has yet to unpack.
          assertThatExceptionOfType(CommunicationException.class)
              .isThrownBy(device::finish)
              .withMessageContainingAll(TIMED_OUT);
        });
  }

  /** A stream waits for one of the last three steps, which a device that gives up runs beyond. */
  @Test
  void theLateStreamEndsThoughItsNeighbourHasRunFarAhead() {
    var drained = new CompletableFuture<Boolean>();
    Backend.CUDA.run(
        2,
        Map.of("mode", "async"),
        (comm, device) -> {
          HaloExchange halo = planWithShortWaitOnRankZero(comm, device);
          var gate = Raw.gate(device);
          comm.barrier();
          Runnable release = gate.get();
          for (int step = 0; step < 4; step++) {
            halo.exchange();
          }
          comm.barrier();
          if (comm.rank() == 1) {
            drained.join();
          }
          release.run();
          Raw.finish(device);
          drained.complete(true);
          assertThatExceptionOfType(CommunicationException.class)
              .isThrownBy(device::finish)
              .withMessageContainingAll(TIMED_OUT);
        });
  }

  @ParameterizedTest
  @CsvSource({"OPENCL,async", "CUDA,gpu"})
  void aTimeOutFailsAJobThatNeverAsksTheLibrary(Backend backend, String mode) {
    backend.require();
    var drained = new CompletableFuture<Boolean>();
    assertThatThrownBy(
            () ->
                Backend.runUnder(
                    2,
                    Map.of("mode", mode),
                    comm -> timeOut(comm, Device.open(comm, backend.api), drained)))
        .hasCauseInstanceOf(CommunicationException.class)
        .hasMessageContainingAll(TIMED_OUT);
  }

  @ParameterizedTest
  @CsvSource({"OPENCL,gpu", "OPENCL,sync", "CUDA,async"})
  void aRankThatFailsEndsTheOthersWithItsOwnError(Backend backend, String mode) {
    backend.require();
    assertThatThrownBy(
            () ->
                backend.run(
                    2,
                    Map.of("mode", mode),
                    (comm, device) -> {
                      try (Grid grid = DeviceFieldTest.open(comm)) {
                        HaloExchange halo = HaloExchange.plan(grid.field("u").on(device, DOUBLE));
                        halo.exchange();
                        if (comm.rank() == 1) {
                          throw new ArithmeticException("the solver diverged");
                        }
                        halo.exchange();
                      }
                    }))
        .isInstanceOf(RankFailedException.class)
        .hasCauseInstanceOf(ArithmeticException.class);
  }

  @ParameterizedTest
  @CsvSource({"CUDA,sync", "OPENCL,async"})
  void aRankThatStaysAwayIsADeadlockAtOnce(Backend backend, String mode) {
    backend.require();
    assertThatThrownBy(
            () ->
                backend.run(
                    2,
                    Map.of("mode", mode),
                    (comm, device) -> {
                      try (Grid grid = DeviceFieldTest.open(comm)) {
                        HaloExchange halo = HaloExchange.plan(grid.field("u").on(device, DOUBLE));
                        if (comm.rank() == 0) {
                          halo.exchange();
                        }
                        comm.barrier();
                      }
                    }))
        .hasMessageContainingAll("deadlock", "rank 0 waits for rank 1 in exchange()");
  }

  /**
   * Holds rank 1's device up until rank 0's has given up waiting for it. The hosts keep their usual
   * time-out, and wait outside the library meanwhile.
   */
  private static void timeOut(
      Communicator comm, Device device, CompletableFuture<Boolean> drained) {
    HaloExchange halo = planWithShortWaitOnRankZero(comm, device);
    comm.barrier();
    Runnable release = comm.rank() == 1 ? Raw.block(device) : () -> {};
    halo.exchange();
    if (comm.rank() == 0) {
      Raw.finish(device);
      drained.complete(true);
    }
    drained.join();
    release.run();
  }

  private static HaloExchange planWithShortWaitOnRankZero(Communicator comm, Device device) {
    DeviceField u = DeviceFieldTest.open(comm).field("u").on(device, DOUBLE);
    Duration limit = comm.rank() == 0 ? Duration.ofMillis(10) : Duration.ofHours(1);
    return ScopedValue.where(Handicaps.DEVICE_TIMEOUT, limit).call(() -> HaloExchange.plan(u));
  }

  /** Returns once each rank has parked another hundred times, or has ended. */
  private static void awaitNaps(Thread[] ranks) {
    long[] before = Stream.of(ranks).mapToLong(DeviceWaitTest::naps).toArray();
    for (int rank = 0; rank < ranks.length; rank++) {
      while (ranks[rank].isAlive() && naps(ranks[rank]) - before[rank] < 100) {
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  private static long naps(Thread rank) {
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(rank.threadId());
    return info == null ? 0 : info.getWaitedCount();
  }
}
