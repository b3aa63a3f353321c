package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TwoHostsTest {
  private static final List<String> COMM_TEST =
      List.of(
          Gcl.SCRIPT,
          "commtest",
          "--nprocx=2",
          "--nprocy=2",
          "--lperi_x",
          "--lperi_y",
          "--ie=37",
          "--je=29",
          "--ke=11",
          "--ntracer-perHandler=3",
          "--nstop=3");

  @Test
  void commTestValidates() {
    expectSuccess(onTwoHosts(Mpi.OPEN_MPI, COMM_TEST).run());
  }

  @Test
  void windowsKeepTheirContract() {
    String cases = "--cases=" + (Mpi.FULL ? 6 : 2);
    Outcome outcome =
        onTwoHosts(Mpi.OPEN_MPI, List.of(Gcl.SCRIPT, "check", "--only=window", cases)).run();
    expectSuccess(outcome);
    assertThat(outcome.out()).containsPattern("\\b([1-9]\\d*) of \\1 checks passed");
  }

  @Test
  void hostsShareMemoryWithinUntilItIsFullAndSendBetween() {
    Outcome outcome =
        onTwoHosts(Mpi.OPEN_MPI, Mpi.OPEN_MPI.java(Neighbours.class.getName()))
            .env("SHM_SIZE", "32m")
            .run();
    expectSuccess(outcome);
    assertThat(outcome.out())
        .containsPattern("with room: .* messages to (\\d) of (?!\\1)")
        .containsPattern("without room: .* messages to (\\d) of \\1");
  }

  @Test
  @Tag("slow")
  void devicesShareMemoryWithinAndHaveMessagesForwardedBetween() {
    Mpi.assume(Files.exists(Path.of("/etc/OpenCL/vendors/pocl.icd")), "PoCL is not installed");
    List<String> check =
        List.of(Gcl.SCRIPT, "check", "--device=opencl", "--only=device.async.random");
    expectSuccess(onTwoHosts(Mpi.OPEN_MPI, check).run());
  }

  private static Gcl onTwoHosts(Mpi mpi, List<String> program) {
    mpi.assumeInstalled();
    Gcl.assumeInstalled("ip");
    Namespaces.assumeAllowed();
    var words = new ArrayList<>(List.of(Gcl.ROOT.resolve("halo-tests/two-hosts").toString()));
    words.add(mpi == Mpi.MPICH ? "mpich" : "openmpi");
    words.addAll(program);
    return Gcl.process(words.toArray(String[]::new)).brief();
  }

  private static void expectSuccess(Outcome outcome) {
    assertThat(outcome.status()).as("%s", outcome).isZero();
  }
}
