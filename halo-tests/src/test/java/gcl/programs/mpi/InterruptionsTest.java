package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.internal.settings.Settings;
import gcl.internal.transport.threads.ThreadJob;
import gcl.programs.Gcl.Outcome;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** After a collective call is cut short on one rank, no call is wrong and the job ends. */
class InterruptionsTest {
  private static final int SEEDS = Mpi.FULL ? 120 : 12;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  @Tag("long")
  void onThreads(CollectiveCall kind) {
    var struck = new AtomicInteger();
    for (int seed = 0; seed < SEEDS; seed++) {
      long chosen = seed;
      ThreadJob.run(
          2 + seed % 3,
          Settings.DEFAULTS,
          transport ->
              struck.addAndGet(
                  Interruptions.run(transport, Settings.DEFAULTS, kind, chosen, folder) ? 1 : 0));
    }
    assertThat(struck).hasValueGreaterThan(SEEDS / 2);
  }

  @Test
  @Tag("slow")
  void onMpi() {
    for (Mpi mpi : Mpi.OPEN_MPI.orAll()) {
      Outcome outcome =
          mpi.launch(2, Interruptions.class.getName(), Mpi.FULL ? "5" : "1", folder.toString())
              .run();
      assertThat(outcome.status()).as("%s", outcome).isZero();
      for (CollectiveCall kind : CollectiveCall.values()) {
        assertThat(outcome.out()).contains(Interruptions.CUT_SHORT + kind);
      }
    }
  }
}
