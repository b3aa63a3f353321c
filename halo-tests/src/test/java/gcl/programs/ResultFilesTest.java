package gcl.programs;

import static gcl.io.Jobs.namesIn;
import static gcl.io.Jobs.onModel;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.comm.Communicator;
import gcl.internal.os.Destination;
import gcl.internal.os.FileKind;
import gcl.internal.os.LockFile;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.launch.bundle.BundleCommand;
import gcl.programs.Gcl.Outcome;
import gcl.programs.bench.window.ShiftCommand;
import gcl.programs.commtest.CommTest;
import gcl.programs.sweep.SweepCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The results of a program never replace a file of another kind, or one that is being written. */
class ResultFilesTest {
  private static final String SOURCE = "void main() { gcl.World.run(comm -> comm.barrier()); }\n";

  @TempDir Path folder;

  @Test
  void aTraceReplacesOnlyATrace() throws IOException {
    String args = Files.writeString(folder.resolve("Args.java"), SOURCE).toString();
    Path keep = Files.writeString(folder.resolve("Keep.java"), SOURCE);
    isRefused(Gcl.with("run", "--trace", keep + "", args).brief().run(), "a file of another kind");
    assertThat(keep).hasContent(SOURCE);
    Path trace = folder.resolve("trace.json");
    Settings tracing = Settings.DEFAULTS.with(Setting.TRACE, trace.toString(), "the test");
    for (int ranks = 1; ranks <= 2; ranks++) {
      gcl.internal.runtime.Jobs.onThreads(ranks, tracing, Communicator::barrier);
    }
    assertThat(trace).content().contains("rank 1 on");
    isRefused(Gcl.inThisJvm(new CommTest(), "--json=" + trace), "it is a trace");
  }

  @Test
  void noProgramReplacesACheckpoint() throws IOException {
    Path saved = folder.resolve("saved.tar");
    onModel(1, model -> model.save(saved, 7));
    isRefused(Gcl.inThisJvm(new CommTest(), "--json=" + saved), "it is a checkpoint");
    isRefused(Gcl.inThisJvm(new ShiftCommand(), "--svg=" + saved), "it is a checkpoint");
    isRefused(Gcl.inThisJvm(new BundleCommand(), "--output=" + saved), "it is a checkpoint");
    Path dump = Files.copy(saved, folder.resolve("gcl-0.npy"));
    isRefused(smallCommTest("--dump=" + folder), "it is a checkpoint");
    Path table = Files.copy(saved, folder.resolve("sweep.csv"));
    isRefused(sweep(), "it is a checkpoint");
    for (Path each : new Path[] {saved, dump, table}) {
      onModel(1, model -> assertThat(model.load(each)).isEqualTo(7));
    }
  }

  @Test
  void aProgramReplacesItsOwnResultsUnlessTheyAreBeingWritten() throws IOException {
    Path json = folder.resolve("result.json");
    for (int run = 0; run < 2; run++) {
      assertThat(smallCommTest("--json=" + json, "--dump=" + folder).status()).isZero();
    }
    assertThat(namesIn(folder)).containsExactly("fortran-0.npy", "gcl-0.npy", "result.json");
    try (Destination _ = Destination.claim(json, FileKind.JSON)) {
      isRefused(smallCommTest("--json=" + json, "--dump=" + folder), "is being written");
    }
    try (LockFile _ = LockFile.take(Files.createDirectory(folder.resolve(".sweep")), "lock")) {
      isRefused(sweep(), "is being written");
    }
  }

  @Test
  void resultsOnStandardOutputFollowTheReport() {
    Outcome outcome =
        Gcl.with("commtest", "-n1", "--ie=12", "--je=9", "--ke=2", "--json=/dev/stdout")
            .brief()
            .run();
    assertThat(outcome.out()).as("%s", outcome).matches("(?s)[^{]{100,}\\{\n.*}\n");
  }

  private Outcome smallCommTest(String... flags) {
    String words = "-n1 --ie=12 --je=9 --ke=2 " + String.join(" ", flags);
    return Gcl.inThisJvm(new CommTest(), words.split(" ", -1));
  }

  private Outcome sweep() {
    return Gcl.inThisJvm(new SweepCommand(), "--folder=" + folder, "-n1", "commtest");
  }

  private static void isRefused(Outcome outcome, String words) {
    assertThat(outcome.err()).contains(words);
    assertThat(outcome.status()).isEqualTo(2);
  }
}
