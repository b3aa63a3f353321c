package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class CutLinkTest {
  /**
   * Takes the test hosts' own link down, once rank 0 has reported a round. The launcher then waits
   * for its daemon on the far side until TCP gives up, so each host cuts that from 15 minutes to 13
   * seconds.
   */
  private static final String CUT_IN_MID_RUN =
      """
      echo 5 >/proc/sys/net/ipv4/tcp_retries2
      if ((OMPI_COMM_WORLD_RANK == 0)); then
        exec > >(sed -u '/MiB/q'; ip link set wire down && echo the link is cut; cat)
      fi
      exec "$@"
      """;

  /** That daemon lingers, so the job gets processes of its own, which end with this script. */
  private static final String THEN_LOOK_FOR_RANKS =
      """
      "$@"
      status=$?
      grep -qsx java /proc/[0-9]*/comm || echo no rank is left
      exit $status
      """;

  @Test
  void aCutLinkEndsTheJobWithWhoWaitsAndTheSeed(@TempDir Path folder) {
    Mpi.OPEN_MPI.assumeInstalled();
    Gcl.assumeInstalled("ip");
    Namespaces.assumeAllowed();
    String hosts = Gcl.ROOT.resolve("halo-tests/two-hosts").toString();
    var job = new ArrayList<>(List.of("bash", "-c", THEN_LOOK_FOR_RANKS, "bash", hosts, "openmpi"));
    job.addAll(List.of("bash", "-c", CUT_IN_MID_RUN, "bash"));
    job.addAll(List.of(Gcl.SCRIPT, "check", "--soak=300", "--seed=1", "--timeout=5"));
    Outcome outcome =
        Namespaces.inOwn(List.of("--pid", "--fork", "--kill-child", "--mount-proc"), job)
            .env("TMPDIR", folder.toString())
            .run();
    assertThat(outcome.out()).as("%s", outcome).contains("the link is cut", "no rank is left");
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(3);
    assertThat(outcome.err())
        .containsPattern("rank \\d waited \\d+\\.\\d s for ranks? ")
        .contains("--soak=0 --seed=");
  }
}
