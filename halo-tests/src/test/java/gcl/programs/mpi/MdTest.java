package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import gcl.launch.Main;
import gcl.programs.Gcl.Outcome;
import gcl.programs.md.MdCommand;
import gcl.programs.md.Reference;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** CoMD's energies on MPI. One job does several runs, and its size picks the process grid. */
class MdTest {
  private static final List<Reference> REFERENCES =
      Boolean.getBoolean("tests.full") ? List.of(Reference.values()) : List.of(Reference.HOT_EAM);

  /** The ranks' side. */
  static final class Ranks {
    public static void main(String[] args) {
      for (Reference reference : REFERENCES) {
        var words = new ArrayList<>(List.of("md", "--options=none"));
        words.addAll(List.of(reference.flags(Path.of(args[0], reference.name()))));
        assertThat(Main.run(List.of(new MdCommand()), words).code()).isZero();
      }
    }
  }

  static Stream<Integer> ranks() {
    return Mpi.FULL ? Stream.of(1, 2, 4, 8) : Stream.of(2);
  }

  @ParameterizedTest
  @MethodSource("ranks")
  void matchesCoMd(int ranks, @TempDir Path folder) throws IOException {
    Reference.assumeTables();
    Mpi mpi = ranks == 2 ? Mpi.MPICH : Mpi.OPEN_MPI;
    Outcome outcome = mpi.launch(ranks, Ranks.class.getName(), folder.toString()).run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    for (Reference reference : REFERENCES) {
      JsonObject results = reference.check(folder.resolve(reference.name()));
      assertThat(results.get("ranks").getAsInt()).isEqualTo(ranks);
      assertThat(results.get("transport").getAsString()).isEqualTo("mpi");
    }
  }
}
