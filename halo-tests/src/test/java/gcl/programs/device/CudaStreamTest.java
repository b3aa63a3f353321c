package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import gcl.grid.DeviceMode;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.programs.Gcl.Outcome;
import gcl.programs.mpi.Mpi;
import gcl.stencil.Sequence;
import gcl.stencil.Stencil;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What steps put into a CUDA stream, as the stand-in counts it, on devices that can do more or
 * less.
 */
@Timeout(120)
@Tag("long")
class CudaStreamTest {
  private static final int FEW_ROWS = 5;

  @ParameterizedTest
  @CsvSource({"3,on", "2,off"})
  void anAsyncStepMakesTwoLaunches(int ranks, String shared) {
    solve(
        ranks,
        Map.of("mode", "async", "shared-memory", shared),
        solver -> {
          long before = StandIn.kernelLaunches();
          solver.halo.exchange();
          solver.halo.begin();
          solver.halo.end();
          assertThat(StandIn.kernelLaunches() - before).isEqualTo(4);
        });
  }

  /** Threads launch a graph at each signal, and a rank with no neighbour one for twelve steps. */
  @ParameterizedTest
  @CsvSource({
    "async,3,true,48",
    "async,2,false,48",
    "gpu,2,true,48",
    "gpu,2,false,48",
    "async,1,true,4"
  })
  void aRepeatedStepMakesAtMostOneCall(String mode, int ranks, boolean split, long calls) {
    solve(
        ranks,
        Map.of("mode", mode),
        solver -> {
          Runnable step = () -> solver.step(split, 1);
          solver.repeat(24, step);
          solver.repeat(24, step);
          long start = StandIn.calls();
          solver.repeat(12, step);
          long middle = StandIn.calls();
          solver.repeat(12 + 48, step);
          assertThat(StandIn.calls() - middle - (middle - start)).isEqualTo(calls);
          assertThat(middle - start).isLessThanOrEqualTo(calls / 4 + 2);
        });
  }

  @Test
  void aSequenceOfStencilsMakesAtMostOneCallForEachStep() {
    Backend.CUDA.onGrid(
        2,
        Grid.of(11, 5).periodic(X).halo(1).ranks(2, 1),
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField next = grid.doubles("next");
          grid.owned().forEach((i, j, _) -> u.set(i, j, i));
          Stencil shift = Stencil.of((i, j, _) -> next.set(i, j, u.get(i - 1, j) + 1));
          Sequence steps = Sequence.of(shift).thenSwap(u, next);
          for (int warmUp = 0; warmUp < 2; warmUp++) {
            steps.repeat(20);
          }
          long start = StandIn.calls();
          steps.repeat(20);
          long middle = StandIn.calls();
          steps.repeat(20 + 40);
          assertThat(StandIn.calls() - middle - (middle - start)).isBetween(1L, 40L);
          int i = grid.owned().x0();
          assertThat(u.get(i, 3)).isEqualTo(Math.floorMod(i - 120, 11) + 120);
        });
  }

  /** The calls are ten graphs and one {@code cuCtxSetCurrent}. With no MPS, no kernel waits. */
  @ParameterizedTest
  @CsvSource({"async,1,2 launches", "gpu,1,1 launch", "gpu,0,2 launches"})
  @Tag("slow")
  void processesOnOneDeviceReplayTwelveStepsAtOnce(String mode, String mps, String launches) {
    Outcome outcome =
        Backend.CUDA
            .offerTo(Mpi.OPEN_MPI.launch(2, Advection.class.getName()))
            .env("GCL_MODE", mode)
            .env("GCL_DEVICE_INDEX", "0")
            .env("STAND_IN_MPS", mps)
            .run();
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out().lines())
        .hasSize(2)
        .allSatisfy(line -> assertThat(line).contains(launches + " a step", "; 11 calls"));
  }

  @ParameterizedTest
  @CsvSource({"mpi,on", "sync,on", "async,on", "async,off", "gpu,on", "gpu,off"})
  void aRepeatedStepMayMakeOtherCalls(String mode, String shared) {
    solve(
        2,
        Map.of("mode", mode, "shared-memory", shared, "device-index", "0"),
        solver -> {
          solver.repeat(
              9,
              () -> {
                solver.step(true, 1);
                solver.verify();
                solver.step(false, 2);
              });
          assertThat(StandIn.graphLaunches()).isPositive();
        });
  }

  @Test
  void stepsWhoseArgumentsNeverRecurMakeNoGraph() {
    solve(
        2,
        Map.of("mode", "async"),
        solver -> {
          int[] gain = {0};
          solver.repeat(30, () -> solver.step(true, ++gain[0]));
          assertThat(StandIn.graphLaunches()).isZero();
        });
  }

  /** Each gain needs a graph of its own, and there are more than the library keeps. */
  @Test
  void oldGraphsMakeRoomForNewOnes() {
    solve(
        1,
        Map.of("mode", "async"),
        solver -> {
          for (int call = 0; call < 2 * 150; call++) {
            int gain = call / 2;
            solver.repeat(2, () -> solver.step(false, gain));
          }
          assertThat(StandIn.graphLaunches()).isEqualTo(150);
        });
  }

  /** The 16,500 rows make messages that go through the second stream. */
  @ParameterizedTest
  @ValueSource(strings = {"async", "gpu"})
  void largeMessagesAreCopiedBesideTheKernels(String mode) {
    Backend.CUDA.run(
        2,
        Map.of("mode", mode, "shared-memory", "off"),
        (comm, device) -> {
          try (var solver = new Advection(comm, device, 16_500)) {
            solver.step(false, 1);
            solver.repeat(5, () -> solver.step(true, 1));
            solver.verify();
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"5,1 launch", "16500,2 launches"})
  void onASharedDeviceNoKernelWaitsWithALargeHalo(int rows, String launches) {
    Backend.CUDA.run(
        2,
        Map.of("mode", "gpu", "device-index", "0"),
        (comm, device) -> {
          try (var solver = new Advection(comm, device, rows)) {
            solver.step(false, 1);
            solver.step(true, 1);
            solver.verify();
            assertThat(solver.halo.describe()).contains(launches + " a step");
          }
        });
  }

  @Test
  void aReplayedExchangeAllocatesNothing() {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    solve(
        2,
        Map.of("mode", "async"),
        solver -> {
          Runnable step = solver.halo::exchange;
          solver.repeat(400, step);
          long before = threads.getCurrentThreadAllocatedBytes();
          solver.repeat(1000, step);
          long bytes = threads.getCurrentThreadAllocatedBytes() - before;
          assertThat(bytes).as("fewer than one object for each step takes").isLessThan(16 * 1000);
        });
  }

  /** Confidential computing takes {@code cuMemHostRegister} away. */
  @ParameterizedTest
  @CsvSource({
    "STAND_IN_GRAPHS,async,async mode.*; the driver has refused a graph",
    "STAND_IN_MEMORY_OPERATIONS,async,async mode.* 2 launches.*; the host waits",
    "STAND_IN_CONCURRENT,async,async mode.*; the stream waits",
    "STAND_IN_REGISTER,mpi,mpi mode.*",
    "STAND_IN_REGISTER,async,sync mode.*"
  })
  void aDeviceThatLacksSomethingStillSolves(String lacking, String mode, String description) {
    StandIn.without(
        lacking,
        () ->
            solve(
                3,
                Map.of("mode", mode),
                solver -> {
                  solver.step(false, 1);
                  solver.repeat(14, () -> solver.step(true, 1));
                  assertThat(solver.halo.describe()).matches(description);
                }));
  }

  @ParameterizedTest
  @CsvSource({"STAND_IN_CONCURRENT,one kernel at a time", "STAND_IN_REGISTER,flags in host memory"})
  void theModeGpuIsRefusedWhereItWouldStall(String lacking, String cause) {
    StandIn.without(
        lacking,
        () ->
            Backend.CUDA.run(
                2,
                Map.of("device-index", "0"),
                (_, device) ->
                    assertThatIllegalArgumentException()
                        .isThrownBy(() -> device.use(DeviceMode.GPU))
                        .withMessageContainingAll(cause, "use the mode async")));
  }

  private static void solve(int ranks, Map<String, String> settings, Consumer<Advection> steps) {
    Backend.CUDA.run(
        ranks,
        settings,
        (comm, device) -> {
          try (var solver = new Advection(comm, device, FEW_ROWS)) {
            steps.accept(solver);
            solver.verify();
          }
        });
  }
}
