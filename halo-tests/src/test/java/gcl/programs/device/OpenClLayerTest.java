package gcl.programs.device;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Exchanges on an OpenCL driver that takes the liberties which the standard allows. */
class OpenClLayerTest {
  @Test
  void processesGetRightGhostsInAsync() {
    Gcl.assumeInstalled("mpirun");
    assertThat(passed("check -n 2 --transport=mpi --only=device.async.slow-reader"))
        .contains("1 of 1 checks passed");
  }

  @Test
  void threadsNeverReadABufferThatAnotherQueueWrites() {
    assertThat(passed("commtest -a 2 --ie=22 --je=17 --ke=2 --nstop=2 --disable-Fortran"))
        .contains("sync mode on opencl, 2 launches a step; device memory to 1 of 1");
  }

  @Test
  void aDeviceThatFlushesSubnormalsStillGivesTheHostsBits() {
    String program = SubnormalFloats.class.getName();
    passed("run -n 2 --device=gpu --class-path=halo-tests/target/test-classes " + program);
  }

  @Test
  void aCopyThatFailsOnTheHelperThreadEndsTheJob() {
    String command = "check -n 2 --shared-memory=off --only=device.async.one-way";
    Outcome outcome =
        Backend.underLayer(Gcl.with(command.split(" "))).env("LAYER_FAILS", "1").brief().run();
    assertThat(outcome.status()).as(outcome.out()).isEqualTo(3);
    assertThat(outcome.err()).contains("clEnqueueReadBuffer failed with CL_OUT_OF_RESOURCES");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"mpi,on", "threads,off"})
  void everyModeKeepsTheContract(String transport, String shared) {
    Gcl.assumeInstalled("mpirun");
    String flags = "--cases=8 --transport=%s --shared-memory=%s".formatted(transport, shared);
    assertThat(passed("check -n 2 " + flags)).contains("45 of 45 checks passed");
  }

  private static String passed(String command) {
    Outcome outcome = Backend.underLayer(Gcl.with(command.split(" "))).brief().run();
    assertThat(outcome.status()).as(outcome.out() + outcome.err()).isZero();
    assertThat(outcome.out()).doesNotContain("(a CPU)");
    return outcome.out();
  }
}
