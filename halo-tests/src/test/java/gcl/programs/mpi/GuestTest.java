package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl.Outcome;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuestTest {
  @ParameterizedTest
  @CsvSource({"OPEN_MPI, libmpi_mpifh.so.40, 0", "MPICH, libmpichfort.so.12, 0x44000000"})
  void aFortranHostKeepsItsMpi(Mpi mpi, String library, String world) {
    Outcome outcome = mpi.launch(3, Host.class.getName(), library, world).run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out()).contains("rank 0 finalised", "rank 1 finalised", "rank 2 finalised");
  }

  @Test
  void aJavaHostHandsOverItsComm() throws URISyntaxException {
    Path source = Path.of(getClass().getResource("JavaHost.java").toURI());
    Outcome outcome = Mpi.OMPI_JAVA.launch(3, source.toString()).env("GCL_SUMMARY", "on").run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out()).contains("rank 0 has 2", "rank 1 has 1", "rank 2 has 2");
    assertThat(outcome.err()).contains("where the time went", "allReduce: ");
  }
}
