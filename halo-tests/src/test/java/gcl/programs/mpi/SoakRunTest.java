package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SoakRunTest {
  /** Takes host1's end of the test hosts' own link down, once rank 0 has reported a round. */
  private static final String CUT_IN_MID_RUN =
      """
      if ((OMPI_COMM_WORLD_RANK == 0)); then
        exec > >(sed -u '/MiB/q'; ip link set wire down && echo the link is cut; cat)
      fi
      exec "$@"
      """;

  @Test
  void aCutLinkEndsTheJobWithWhoWaitsAndTheSeed() {
    Mpi.OPEN_MPI.assumeInstalled();
    Gcl.assumeInstalled("ip");
    Namespaces.assumeAllowed();
    Outcome outcome =
        Gcl.process(
                Gcl.ROOT.resolve("halo-tests/two-hosts").toString(),
                "openmpi",
                "bash",
                "-c",
                CUT_IN_MID_RUN,
                "bash",
                Gcl.SCRIPT,
                "check",
                "--soak=300",
                "--seed=1",
                "--timeout=5")
            .run();
    assertThat(outcome.out()).as("%s", outcome).contains("the link is cut");
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(3);
    assertThat(outcome.err())
        .containsPattern("rank \\d waited \\d+\\.\\d s for ranks? ")
        .contains("--soak=0 --seed=");
  }
}
