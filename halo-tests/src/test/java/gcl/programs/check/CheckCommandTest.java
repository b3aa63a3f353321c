package gcl.programs.check;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.io.Jobs;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckCommandTest {
  private static CheckCommand command(Check... checks) {
    return new CheckCommand(() -> List.of(checks), _ -> {});
  }

  private static void assertPasses(int ranks, String cases) {
    Outcome outcome =
        Gcl.inThisJvm(new CheckCommand(), "-n", "" + ranks, "--seed", "" + ranks, "--cases", cases);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out()).contains("%d of %1$d checks passed".formatted(Checks.ALL.size()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  @Tag("long")
  void threadsKeepTheContract(int ranks) {
    assertPasses(ranks, Boolean.getBoolean("tests.full") ? "60" : "10");
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {3, 4})
  void soDoTheCountsBetween(int ranks) {
    threadsKeepTheContract(ranks);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {7, 12, 37})
  void soDoManyThreads(int ranks) {
    assertPasses(ranks, "20");
  }

  @Test
  void aWrongResultNamesItsCheckAndRank(@TempDir Path folder) {
    var command =
        command(
            new Check(
                "broken",
                (comm, run) -> run.expect("the cells", new int[] {0, comm.rank() / 2}, new int[2])),
            new Check("sound", (comm, run) -> run.expect("the size", comm.size(), 3)));
    Path json = folder.resolve("result.json");
    Outcome outcome = Gcl.inThisJvm(command, "-n", "3", "--json", json.toString());
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out()).contains("FAILED broken", "ok     sound", "1 of 2 checks passed");
    assertThat(outcome.err())
        .contains("check broken failed on rank 2: element 1 of the cells is 1, not 0");
    assertThat(json).content().contains("\"passed\": false", "\"name\": \"broken\"");
  }

  @Test
  void aCheckThatThrowsIsNamed() {
    var command = command(new Check("astray", (comm, _) -> comm.broadcast(9, 0)));
    Outcome outcome = Gcl.inThisJvm(command);
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.err()).contains("check astray with --seed=1 broke off", "root 9");
  }

  @Test
  void anUnknownCheckGetsTheNearest() {
    Outcome outcome = Gcl.inThisJvm(new CheckCommand(), "--only", "group.spilt");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("group.split");
  }

  @Test
  void theChecksOfFilesLeaveTheirFolderAsItWas(@TempDir Path folder) throws IOException {
    Path own = Files.writeString(folder.resolve("field.nc"), "the user's");
    Outcome outcome =
        Gcl.inThisJvm(new CheckCommand(), "--only=file", "--cases=1", "-n2", "--folder=" + folder);
    assertThat(outcome.out()).as("%s", outcome).contains("2 of 2 checks passed");
    assertThat(Jobs.namesIn(folder)).containsExactly("field.nc");
    assertThat(own).hasContent("the user's");
  }

  @Test
  void aFolderThatIsNotThereIsBadInput(@TempDir Path folder) {
    Outcome outcome = Gcl.inThisJvm(new CheckCommand(), "--folder=" + folder.resolve("none"));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("none is no writable folder", "--folder");
  }

  /** The default folder is not looked at before the checks of files, which are the last. */
  @Test
  void aFolderThatCannotBeWrittenFailsEachCheckOfFilesWithTheRemedy(@TempDir Path folder) {
    var suite = new Suite(FileChecks.ALL, 1, 1, folder.resolve("none"), Optional.empty());
    World.run(
        2,
        comm ->
            assertThat(suite.run(comm, _ -> {}))
                .hasSize(2)
                .allSatisfy(
                    result ->
                        assertThat(result.failure())
                            .contains("cannot make a folder in " + folder, "--folder=DIR")));
  }
}
