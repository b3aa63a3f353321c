package gcl.programs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Slurm, in a network namespace of its own. */
class SlurmTest {
  private static final String SLURM = Gcl.ROOT.resolve("halo-tests/one-node-slurm").toString();

  @BeforeEach
  void requireSlurm() {
    Gcl.assumeInstalled("srun");
    Gcl.assumeInstalled("mpirun.openmpi");
    assumeTrue(System.getProperty("user.name").equals("root"), "Slurm's daemons need root");
  }

  @Test
  @Tag("slow")
  void theJobsOfABenchmarkShareAnAllocation() {
    String session =
        "salloc -n 2 \"$0\" bench halo --options=slurm --baseline-only --workload=small --rounds=1";
    Outcome outcome = Gcl.process(SLURM, "timeout", "120", "sh", "-c", session, Gcl.SCRIPT).run();
    assertThat(outcome.out()).as("%s", outcome).contains("tuned C", "floor", "threads tuned");
  }

  @Test
  @Tag("slow")
  void aRankGetsItsCoresBySrunAndByMpirunInAScript(@TempDir Path folder) {
    String session =
        """
        "$0" doctor --options=slurm -n 1 --cores-per-rank=2 >srun.out
        "$0" job --options=openmpi --submit doctor -n 1 --cores-per-rank=2
        while [ -n "$(squeue --noheader)" ]; do sleep 0.2; done
        """;
    Outcome outcome =
        Gcl.process(SLURM, "timeout", "120", "sh", "-ec", session, Gcl.SCRIPT).in(folder).run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    for (String output : List.of("srun.out", "slurm-2.out")) {
      assertThat(folder.resolve(output)).content().containsPattern("\n +0  \\S+ +\\d+[-,]\\d");
    }
  }

  /** {@code script} gives srun the terminal that it needs, and types into it. */
  @Test
  @Tag("slow")
  void aShellWithSeveralTasksIsNoJob() {
    String session =
        """
        (sleep 3; echo "'$0' doctor; exit"; sleep 10) | script -qec 'srun -n 2 --pty bash --norc' /dev/null
        """;
    Outcome outcome = Gcl.process(SLURM, "timeout", "120", "sh", "-c", session, Gcl.SCRIPT).run();
    assertThat(outcome.out()).as("%s", outcome).containsPattern("ranks run +on threads");
  }

  @Test
  void commTestValidatesBySrunAndBySbatch(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("mine"),
        "include slurm\nPARTITION = debug\nRANKS_PER_HOST = 2\n" + ProfileRunTest.SHAPING);
    String session =
        """
        "$0" commtest --options=slurm %1$s >srun.out
        "$0" job --options=slurm --submit commtest %1$s
        "$0" job --options=mine --submit run "$@"
        while [ -n "$(squeue --noheader)" ]; do sleep 0.2; done
        """
            .formatted(ProfileRunTest.SMALL);
    Outcome outcome =
        Gcl.process(Echo.after(SLURM, "timeout", "300", "sh", "-ec", session, Gcl.SCRIPT))
            .brief()
            .in(folder)
            .run();

    assertThat(outcome)
        .isEqualTo(new Outcome(0, "Submitted batch job 2\nSubmitted batch job 3\n", ""));
    assertThat(folder.resolve("srun.out")).content().contains("validated", "mpi");
    assertThat(folder.resolve("slurm-2.out")).content().contains("validated", "mpi");
    assertThat(folder.resolve("slurm-3.out")).hasContent("2 mpi deep red round" + Echo.AWKWARD);
  }
}
