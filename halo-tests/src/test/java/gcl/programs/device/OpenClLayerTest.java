package gcl.programs.device;

import static gcl.memory.ScalarType.DOUBLE;
import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.util.Set;
import org.jocl.cl_mem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Exchanges on an OpenCL driver that takes the liberties which the standard allows. */
@Tag("long")
class OpenClLayerTest {
  @Test
  void processesGetRightGhostsInAsync() {
    Gcl.assumeInstalled("mpirun");
    assertThat(passed("check -n 2 --transport=mpi --only=device.async.slow-reader"))
        .contains("1 of 1 checks passed");
  }

  @Test
  @Tag("slow")
  void threadsNeverReadABufferThatAnotherQueueWrites() {
    assertThat(passed("commtest -a 2 --ie=22 --je=17 --ke=2 --nstop=2 --disable-Fortran"))
        .contains("sync mode on opencl, 2 launches a step; device memory to 1 of 1");
  }

  /** The first row has a neighbour's queue write the inboxes, and the second the helper's queue. */
  @ParameterizedTest
  @CsvSource({"on,device memory", "off,messages"})
  void aBufferChangesQueuesOnlyAfterAWaitInAsync(String shared, String way) {
    assertThat(passed("check -n 3 --only=device.async.slow-reader --shared-memory=" + shared))
        .contains(way + " to 2 of 2", "1 of 1 checks passed");
  }

  @Test
  void theLayerRefusesABufferInTwoQueues() {
    Outcome outcome =
        Backend.underLayer(Gcl.with(program(1, TwoQueues.class).split(" "))).brief().run();
    assertThat(outcome.out()).isEqualToIgnoringNewLines("allowed after a wait");
    assertThat(outcome.err()).contains("may both be using the buffer");
    assertThat(outcome.status()).isNotZero();
  }

  @Test
  void aDeviceThatFlushesSubnormalsStillGivesTheHostsBits() {
    passed(program(2, SubnormalFloats.class));
  }

  @Test
  void aCopyThatFailsOnTheHelperThreadEndsTheJob() {
    String command = "check -n 2 --shared-memory=off --only=device.async.one-way";
    Outcome outcome =
        Backend.underLayer(Gcl.with(command.split(" "))).env("LAYER_FAILS", "1").brief().run();
    assertThat(outcome.status()).as(outcome.out()).isEqualTo(3);
    assertThat(outcome.err()).contains("clEnqueueReadBuffer failed with CL_OUT_OF_RESOURCES");
  }

  @ParameterizedTest
  @CsvSource({
    "integrated discrete cpu accelerator unknown, discrete unknown",
    "cpu accelerator integrated, integrated",
    "cpu accelerator, accelerator"
  })
  void ranksTakeOnlyTheBestKindOfDevice(String kinds, String best) {
    Gcl process =
        Backend.underLayer(Gcl.with(program(3, DeviceNames.class).split(" ")))
            .env("POCL_DEVICES", kinds.replaceAll("\\w+", "pthread"))
            .env("LAYER_DEVICES", kinds);
    assertThat(passed(process).lines()).hasSize(3).containsOnly(best.split(" ", -1));
  }

  @Test
  void noThreadWaitsForATransfer() {
    assertThat(passed(program(1, ThreadsOfTransfers.class))).isEqualToIgnoringNewLines("[]");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"mpi,on", "threads,off"})
  void everyModeKeepsTheContract(String transport, String shared) {
    Gcl.assumeInstalled("mpirun");
    String flags = "--cases=8 --transport=%s --shared-memory=%s".formatted(transport, shared);
    assertThat(passed("check -n 2 " + flags))
        .contains("device.async.seams")
        .containsPattern("(?m)^(\\d+) of \\1 checks passed");
  }

  private static String program(int ranks, Class<?> main) {
    return "run -n %d --device=gpu --class-path=halo-tests/target/test-classes %s"
        .formatted(ranks, main.getName());
  }

  private static String passed(String command) {
    return passed(Backend.underLayer(Gcl.with(command.split(" "))));
  }

  private static String passed(Gcl process) {
    Outcome outcome = process.brief().run();
    assertThat(outcome.status()).as(outcome.out() + outcome.err()).isZero();
    assertThat(outcome.out()).doesNotContain("(a CPU)");
    return outcome.out();
  }

  /** A program that writes one buffer in two queues: first with a wait between, then with none. */
  public static final class TwoQueues {
    private TwoQueues() {}

    public static void main(String[] args) {
      World.run(
          comm -> {
            try (Device first = Device.open(comm);
                Device second = Device.open(comm);
                Grid grid = Grid.of(7).open(comm)) {
              DeviceField u = grid.field("u").on(first, DOUBLE);
              DeviceField same = grid.field("same").on(second, DOUBLE, u.handle(cl_mem.class));
              first.finish();
              same.copyFrom(grid.field("a").on(second, DOUBLE));
              System.out.println("allowed after a wait");
              u.copyFrom(grid.field("b").on(first, DOUBLE));
              System.out.println("allowed with no wait");
            }
          });
    }
  }

  /** A program in which each rank prints the name of its device. */
  public static final class DeviceNames {
    private DeviceNames() {}

    public static void main(String[] args) {
      World.run(
          comm -> {
            try (Device device = Device.open(comm)) {
              System.out.println(device.name());
            }
          });
    }
  }

  /** A program that prints the threads which an upload and a download have started. */
  public static final class ThreadsOfTransfers {
    private ThreadsOfTransfers() {}

    public static void main(String[] args) {
      World.run(
          comm -> {
            try (Device device = Device.open(comm);
                Grid grid = Grid.of(7).open(comm)) {
              Set<Thread> before = Thread.getAllStackTraces().keySet();
              DeviceField u = grid.field("u").on(device, DOUBLE);
              DoubleField host = grid.field("host").doubles();
              u.upload(host);
              u.download(host);
              Set<Thread> after = Thread.getAllStackTraces().keySet();
              System.out.println(after.stream().filter(not(before::contains)).toList());
            }
          });
    }
  }
}
