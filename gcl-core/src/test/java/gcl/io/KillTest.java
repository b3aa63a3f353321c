package gcl.io;

import static gcl.io.Jobs.namesIn;
import static gcl.io.Jobs.onModel;
import static gcl.io.Jobs.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.error.FileException;
import gcl.io.WatchedDisk.Action;
import gcl.io.WatchedDisk.Change;
import gcl.io.WatchedDisk.Watcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A restarted job is stopped just before one of its changes to the disk. Wherever that is, the
 * checkpoint and all counted records are whole, no record is lost, and the next job can go on.
 */
@Tag("long")
class KillTest {
  private static final String OUT = "out.nc";
  private static final String STATE = "state.nc";

  @TempDir Path folder;

  private Path start;

  @BeforeEach
  void runTheFirstJob() throws IOException {
    start = Files.createDirectory(folder.resolve("start"));
    onModel(
        1,
        model -> {
          model.resume(start.resolve(OUT), 0, 1, 2);
          model.save(start.resolve(STATE), 1);
        });
  }

  /** A killed job leaves the files as they are at that moment, so a copy of them stands for it. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKillBeforeAnyChangeLosesNothing(boolean behind) throws IOException {
    Path work = copy(start, "work");
    List<Path> moments = new ArrayList<>();
    restart(work, behind, _ -> moments.add(copy(work, "moment-" + moments.size())));
    assertThat(moments.stream().map(KillTest::check).distinct())
        .containsExactly(
            "[0.0, 1.0, 2.0] at step 1",
            "[0.0] at step 1",
            "[0.0, 0.5] at step 1",
            "[0.0, 0.5] at step 2",
            "none at step 2",
            "[] at step 2",
            "[3.0] at step 2");
  }

  @Test
  void anErrorBeforeAnyChangeLosesNothing() throws IOException {
    var changes = new AtomicInteger();
    restart(copy(start, "counted"), /* behind= */ false, _ -> changes.incrementAndGet());
    for (int n = 0; n < changes.get(); n += Jobs.FULL ? 1 : 5) {
      Path work = copy(start, "error-" + n);
      var left = new AtomicInteger(n);
      Watcher failing =
          _ -> {
            if (left.getAndDecrement() == 0) {
              throw new OutOfMemoryError("the test's");
            }
          };
      assertThatThrownBy(() -> restart(work, /* behind= */ false, failing))
          .hasStackTraceContaining("the test's");
      assertThat(namesIn(work)).noneMatch(name -> name.endsWith(".part"));
      check(work);
    }
  }

  @Test
  void anInterruptedWriterThrowsFromThenOn() {
    var interrupts = new AtomicInteger(1);
    Path path =
        WatchedDisk.watch(
            start.resolve(OUT),
            change -> {
              if (change.action() == Action.WRITE
                  && change.file().equals(OUT)
                  && interrupts.getAndDecrement() > 0) {
                Thread.currentThread().interrupt();
              }
            });
    onModel(
        1,
        model -> {
          try (NetcdfWriter out = model.output(path).resume()) {
            assertThatThrownBy(() -> model.append(out, 3))
                .isInstanceOf(FileException.class)
                .hasMessageContaining("rank 0 was interrupted");
            assertThat(Thread.interrupted()).isTrue();
            assertThatThrownBy(() -> model.append(out, 3)).isInstanceOf(RuntimeException.class);
          }
        });
    assertThat(check(start)).isEqualTo("[0.0, 1.0, 2.0] at step 1");
  }

  /** A change by its action and the start of its file's name, and what a kill before it leaves. */
  record Point(Action action, String file, String left) {}

  static Stream<Point> points() {
    return Stream.of(
            new Point(Action.RENAME, STATE, "[0.0, 0.5] at step 1"),
            new Point(Action.RENAME, "out.superseded-1", "[0.0, 1.0, 2.0] at step 1"),
            new Point(Action.TRUNCATE, OUT, "[0.0] at step 1"),
            new Point(Action.WRITE, STATE, "[0.0, 0.5] at step 1"),
            new Point(Action.DELETE, "." + STATE, "[0.0, 0.5] at step 2"))
        .limit(Jobs.FULL ? 5 : 2);
  }

  @ParameterizedTest
  @MethodSource("points")
  void aWriterKeepsOthersOutUntilItIsKilled(Point point) throws IOException, InterruptedException {
    Process writer =
        new ProcessBuilder(Jobs.java(KillTest.class, start + "", point.action + "", point.file))
            .redirectError(Redirect.INHERIT)
            .start();
    try (BufferedReader out = writer.inputReader()) {
      assertThat(out.readLine()).isEqualTo("stopped");
      onModel(
          2,
          model ->
              refused(
                  model.grid.communicator(),
                  model.output(start.resolve(OUT))::resume,
                  "being written by process " + writer.pid()));
    } finally {
      writer.toHandle().destroyForcibly(); // which, unlike the process's own, leaves its input open
      writer.waitFor();
    }
    assertThat(namesIn(start)).anyMatch(name -> name.endsWith(".lock"));
    assertThat(check(start)).isEqualTo(point.left);
  }

  /** The writer. It stops at a point until it is killed, or gives up when the test has gone. */
  public static void main(String[] args) {
    restart(
        Path.of(args[0]),
        /* behind= */ true,
        (Change change) -> {
          if (change.action() == Action.valueOf(args[1]) && change.file().startsWith(args[2])) {
            System.out.println("stopped");
            Runtime.getRuntime().halt(System.in.read());
          }
        });
  }

  /** Supersedes two records, writes a checkpoint, and starts the output anew. Rank 0 is watched. */
  private static void restart(Path work, boolean behind, Watcher watcher) {
    onModel(
        2,
        model -> {
          Path seen =
              model.grid.communicator().rank() == 0 ? WatchedDisk.watch(work, watcher) : work;
          NetcdfSpec plain = model.output(seen.resolve(OUT));
          NetcdfSpec spec = behind ? plain.writeBehind() : plain;
          try (NetcdfWriter out = spec.resume()) {
            model.append(out, 0.5);
            model.save(seen.resolve(STATE), 2);
          }
          try (NetcdfWriter out = spec.create()) {
            model.append(out, 3);
          }
        });
  }

  /** Checks every value in a folder, has a next job go on there, and returns what it found. */
  private static String check(Path work) {
    String[] found = new String[1];
    Path out = work.resolve(OUT);
    onModel(
        1,
        model -> {
          assertThat(
                  namesIn(work).stream()
                      .filter(name -> name.matches("out.*\\.nc"))
                      .flatMap(name -> model.times(work.resolve(name)).stream()))
              .contains(0.0, 1.0, 2.0);
          Object times = Files.exists(out) ? model.times(out) : "none";
          found[0] = times + " at step " + model.load(work.resolve(STATE));
          model.resume(out, 9);
          model.save(work.resolve(STATE), 9);
          assertThat(model.times(out)).endsWith(9.0);
        });
    assertThat(namesIn(work)).allMatch(name -> name.endsWith(".nc"));
    return found[0];
  }

  private Path copy(Path from, String name) throws IOException {
    Path to = Files.createDirectory(folder.resolve(name));
    for (String file : namesIn(from)) {
      Files.copy(from.resolve(file), to.resolve(file));
    }
    return to;
  }
}
