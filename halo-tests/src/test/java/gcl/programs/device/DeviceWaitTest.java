package gcl.programs.device;

import static gcl.memory.ScalarType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.error.CommunicationException;
import gcl.error.RankFailedException;
import gcl.grid.Grid;
import gcl.halo.HaloExchange;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A device that waits, for too long or for nobody. */
@Timeout(120)
class DeviceWaitTest {
  @ParameterizedTest
  @CsvSource({"POCL,async", "POCL,gpu", "STAND_IN,async", "STAND_IN,gpu"})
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

  @ParameterizedTest
  @CsvSource({"POCL,sync", "STAND_IN,mpi", "STAND_IN,async"})
  void aSlowDeviceIsNoDeadlock(Backend backend, String mode) {
    backend.run(
        2,
        Map.of("mode", mode),
        (comm, device) -> {
          try (Grid grid = DeviceFieldTest.open(comm)) {
            HaloExchange halo = HaloExchange.plan(grid.field("u").on(device, DOUBLE));
            comm.barrier();
            long start = System.nanoTime();
            if (comm.rank() == 0) {
              CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS)
                  .execute(Raw.block(device));
              halo.exchange();
              device.finish();
              assertThat(Duration.ofNanos(System.nanoTime() - start))
                  .isGreaterThan(Duration.ofMillis(190));
            } else {
              halo.exchange();
            }
          }
        });
  }

  /** The hosts wait outside the library meanwhile, so it is the device that ends its wait. */
  @ParameterizedTest
  @CsvSource({"POCL,async", "POCL,gpu", "STAND_IN,async", "STAND_IN,gpu"})
  void aWaitOnTheDeviceTimesOutAndIsReported(Backend backend, String mode) {
    backend.run( // the first start and the first step may take longer than the time-out
        2,
        Map.of("mode", mode),
        (comm, device) -> {
          try (Grid grid = DeviceFieldTest.open(comm)) {
            HaloExchange.plan(grid.field("u").on(device, DOUBLE)).exchange();
          }
        });
    var drained = new CompletableFuture<Boolean>();
    assertThatThrownBy(
            () ->
                backend.run(
                    2,
                    Map.of("mode", mode, "timeout", "1"),
                    (comm, device) -> {
                      try (Grid grid = DeviceFieldTest.open(comm)) {
                        HaloExchange halo = HaloExchange.plan(grid.field("u").on(device, DOUBLE));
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
                    }))
        .hasCauseInstanceOf(CommunicationException.class)
        .hasMessageContainingAll("device of rank 0 timed out waiting for rank 1", "\"u\", step 1");
  }

  @ParameterizedTest
  @CsvSource({"POCL,gpu", "POCL,sync", "STAND_IN,async"})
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
  @CsvSource({"STAND_IN,sync", "POCL,async"})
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
}
