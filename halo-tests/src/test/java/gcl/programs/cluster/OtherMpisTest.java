package gcl.programs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The MPIs that {@code .ci/install-mpis} gets from conda-forge, each through its own launcher. */
@Tag("slow")
class OtherMpisTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"openmpi, openmpi, Open MPI v5", "mvapich, mpich, MVAPICH", "impi_rt, intel, Intel"})
  void passesTheChecksAndBindsAsAsked(String name, String profile, String version)
      throws IOException {
    Path root = Gcl.ROOT.resolve(".ci/mpi").resolve(name);
    assumeTrue(Files.isDirectory(root), "there is no " + root + "; .ci/install-mpis makes it");
    String start =
        "include %s\nMPI_ROOT = '%s'\nexport I_MPI_FABRICS=shm\n".formatted(profile, root);
    String plain = "--options=" + Files.writeString(folder.resolve("plain"), start);
    Files.writeString(folder.resolve("hosts"), "localhost:3\n");
    String listed =
        "--options=" + Files.writeString(folder.resolve("listed"), start + "HOSTFILE = hosts");

    run("check", plain, "-n", "2");
    assertThat(
            run(
                ("commtest "
                        + listed
                        + " -n 3 "
                        + ProfileRunTest.SMALL.replace("--nprocx=2", "--nprocx=3"))
                    .split(" ", -1)))
        .contains("validated");
    assertThat(run("doctor", plain, "-n", "2", "--cores-per-rank=1"))
        .contains(version, "No two ranks share a CPU");
    assertThat(run("doctor", plain, "-n", "1", "--cores-per-rank=2"))
        .containsPattern("\n +0  \\S+ +\\d+[-,]\\d");
    if (!name.equals("mvapich")) { // these two bind unasked, unless told to oversubscribe
      assertThat(run("doctor", plain, "-n", "2")).contains("No two ranks share a CPU");
    }
  }

  private static String run(String... words) {
    Outcome outcome = Gcl.with(words).run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    return outcome.out();
  }
}
