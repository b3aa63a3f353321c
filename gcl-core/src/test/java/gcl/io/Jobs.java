package gcl.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.Processes;
import gcl.World;
import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of files have in common, here and in halo-tests. */
public final class Jobs {
  static final boolean FULL = Boolean.getBoolean("tests.full");

  private Jobs() {}

  static void onGrid(int ranks, GridSpec spec, Consumer<Grid> body) {
    World.run(
        ranks,
        comm -> {
          try (Grid grid = spec.open(comm)) {
            body.accept(grid);
          }
        });
  }

  public static void onModel(int ranks, Consumer<Model> body) {
    World.run(
        ranks,
        comm -> {
          try (var model = new Model(Model.SMALL, comm)) {
            body.accept(model);
          }
        });
  }

  /** Checks that every rank gets the same refusal, with these words in it. */
  public static void refused(Communicator comm, ThrowingCallable call, String... words) {
    failsAlike(comm, IllegalArgumentException.class, call, words);
  }

  public static void failsAlike(
      Communicator comm, Class<? extends Throwable> type, ThrowingCallable call, String... words) {
    Throwable thrown =
        assertThatThrownBy(call).isInstanceOf(type).hasMessageContainingAll(words).actual();
    assertThat(comm.allGather(thrown.getMessage(), Codec.STRING)).containsOnly(thrown.getMessage());
  }

  /** Runs one of NetCDF's programs, and returns what it prints. */
  static String netcdf(String... words) {
    Processes.assumeInstalled(words[0]);
    Processes.Exit outcome = Processes.run(words);
    assertThat(outcome.status()).as("%s", outcome).isZero();
    return outcome.out();
  }

  public static List<String> namesIn(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(each -> each.getFileName().toString()).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the command of a JVM that starts quickly and has little memory. */
  public static List<String> java(Class<?> main, String... args) {
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:-UsePerfData",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xmx48m",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()),
            Stream.of(args))
        .toList();
  }
}
