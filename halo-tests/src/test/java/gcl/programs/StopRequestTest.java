package gcl.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A signal to the command, or to one rank, lets a solver end by itself. */
@Tag("long")
class StopRequestTest {
  /** The last rank signals the process that the test has started, or else its own. */
  private static final String SOLVER =
      """
      import module gcl.core;

      void main(String[] args) {
        World.run(comm -> {
          try (StopRequest stop = StopRequest.listen(comm)) {
            boolean isEarly = stop.isRequested();
            if (comm.rank() == comm.size() - 1) {
              signal(args[0], args[1].equals("own") ? ProcessHandle.current().pid() : Long.parseLong(args[1]));
            }
            for (int n = 0; n < 20_000 && !stop.isRequested(); n++) {
              LockSupport.parkNanos(1_000_000);
            }
            IO.println(isEarly || !stop.isRequested() ? "not told" : "saved");
          }
        });
      }

      void signal(String name, long pid) {
        try {
          new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"threads,TERM,$$", "mpi,USR1,$$", "mpi,TERM,own"})
  void allRanksHearOfIt(String transport, String signal, String target) throws IOException {
    if (transport.equals("mpi")) {
      Gcl.assumeInstalled("mpirun");
    }
    Path solver = Files.writeString(folder.resolve("Solver.java"), SOLVER);
    String script =
        "exec \"$0\" run -n 2 --transport=%s \"$1\" %s %s".formatted(transport, signal, target);
    Gcl.Outcome outcome =
        Gcl.process("sh", "-c", script, Gcl.SCRIPT, solver.toString()).brief().run();
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out().lines()).containsExactly("saved", "saved");
  }
}
