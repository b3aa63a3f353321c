package gcl.programs.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A Cray EX, of which {@code qsub} and PALS's {@code mpiexec} are stand-ins and the MPI is MPICH.
 */
@Tag("long")
class PbsTest {
  private static final Path STAND_INS =
      Gcl.ROOT.resolve("halo-tests/src/test/resources/gcl/programs/cluster/pals/bin");

  @TempDir Path folder;

  @Test
  void aQueuedJobRunsTheSourceAsItWasSubmitted() throws IOException {
    Gcl.assumeInstalled("mpiexec.mpich");
    Files.writeString(
        folder.resolve("mine"),
        "include cray-ex\nRANKS_PER_HOST = 2\nTIME = 1-2\nACCOUNT = ice\nLAUNCHER_KIND =\n");
    Path source = folder.resolve("Hello.java");
    Files.writeString(
        source, "void main() { gcl.World.run(c -> IO.print(c.size() + c.transport())); }");

    assertThat(run(Gcl.SCRIPT, "job", "--options=mine", "--submit", "run", "-n", "2", "Hello.java"))
        .isEqualTo(new Outcome(0, "1.server\n", ""));
    assertThat(folder.resolve("queued.sh"))
        .content()
        .contains(
            "#PBS -l select=1:ncpus=2:mpiprocs=2:ompthreads=1\n",
            "#PBS -l walltime=26:00:00\n",
            "#PBS -A ice\n",
            "exec mpiexec -n 2 --ppn 2 --depth 1 --cpu-bind depth --no-transfer ");
    Files.writeString(source, "an edit that does not even compile");
    assertThat(run("bash", "queued.sh")).isEqualTo(new Outcome(0, "2mpi2mpi", ""));
  }

  @Test
  @Tag("slow")
  void whatCannotRunIsNotQueued() throws IOException {
    for (String[] bad :
        new String[][] {
          {"include cray-ex\nCORES_PER_RANK = 2", "at most 64 ranks on a host"},
          {"include cray-ex\nRANKS_PER_HOST = 256", "at most 128 ranks on a host"},
          {"include cray-ex\nLAUNCHER = srun", "set it to slurm"},
          {"include pbs\nCONSTRAINT = haswell", "NAME=VALUE"},
          {"include pbs\nQSUB_ARGS = mem=1gb", "no option of qsub"},
          {"include cray-ex\nMAP_BY = host", "cannot tell this launcher MAP_BY"},
          {"include pbs\nLAUNCHER = srun", "only under Slurm"},
          {"include pbs\nSBATCH_ARGS = --exclusive", "write QSUB_ARGS"},
          {"include pbs\nGPUS_PER_HOST = 4", "set RANKS_PER_HOST"},
          {"include intel\nSCHEDULER = pbs\nMPI_LIBRARY = libmpi.so.40", "launcher of another MPI"},
          {"include pbs\nLAUNCHER = mpirun.openmpi\nLAUNCHER_KIND = intel", "the kind of"}
        }) {
      Gcl.assumeInstalled("mpirun.openmpi");
      Files.writeString(folder.resolve("bad"), bad[0]);
      Outcome outcome = run(Gcl.SCRIPT, "job", "--options=bad", "--submit", "check", "-n", "256");
      assertThat(outcome.status()).as("%s", outcome).isEqualTo(2);
      assertThat(outcome.err()).hasLineCount(1).contains(bad[1]);
      assertThat(folder.resolve("queued.sh")).doesNotExist();
    }
  }

  private Outcome run(String... words) {
    return Gcl.process(words)
        .env("PATH", STAND_INS + ":" + System.getenv("PATH"))
        .env("BASH_FUNC_module%%", "() { :; }")
        .in(folder)
        .run();
  }
}
