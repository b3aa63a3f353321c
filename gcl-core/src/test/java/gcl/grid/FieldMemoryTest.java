package gcl.grid;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.Processes;
import gcl.World;
import gcl.halo.HaloExchange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Memory follows the fields that are open. Each case has a JVM of its own, with a small heap. */
@EnabledOnOs(OS.LINUX)
@Tag("long")
class FieldMemoryTest {
  private static final long MIB = 1 << 20;

  enum Use {
    MANY_SMALL_FIELDS,
    FIELDS_THAT_COME_AND_GO,
    A_THREAD_FOR_EACH_FIELD,
    CHECKED_STEPS_BETWEEN_NEW_FIELDS;

    public static void main(String[] args) {
      switch (valueOf(args[0])) {
        case MANY_SMALL_FIELDS -> on(3400, Use::manySmallFields);
        case FIELDS_THAT_COME_AND_GO -> on(1 << 20, Use::comeAndGo);
        case A_THREAD_FOR_EACH_FIELD -> on(5000, Use::threads);
        case CHECKED_STEPS_BETWEEN_NEW_FIELDS -> checkedSteps();
      }
    }

    private static void on(int cells, Consumer<Grid> use) {
      World.run(
          1,
          comm -> {
            try (Grid grid = Grid.of(cells).open(comm)) {
              grid.doubles("first").close();
              use.accept(grid);
            }
          });
    }

    /** Together they are larger than the heap. */
    private static void manySmallFields(Grid grid) {
      List<DoubleField> fields = Stream.generate(() -> grid.doubles("u")).limit(4000).toList();
      long open = status("RssAnon");
      fields.forEach(DoubleField::close);
      assertThat(open - status("RssAnon")).isGreaterThan(60 * MIB);
    }

    /** Together they are several times the address space that is left. */
    private static void comeAndGo(Grid grid) {
      String pid = Long.toString(ProcessHandle.current().pid());
      String limit = "--as=" + (status("VmSize") + 700 * MIB);
      assertThat(Processes.run("prlimit", "--pid", pid, limit).status()).isZero();
      for (int n = 0; n < 300; n++) {
        grid.doubles("u").close();
      }
    }

    private static void threads(Grid grid) {
      long before = status("RssAnon");
      for (int n = 0; n < 400; n++) {
        Thread.Builder kind = n % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform();
        CompletableFuture.runAsync(() -> grid.doubles("u"), kind::start).join();
      }
      assertThat(status("RssAnon") - before).isLessThan(100 * MIB);
    }

    /** A field keeps its slab mapped, and with it any message there that was never freed. */
    private static void checkedSteps() {
      System.setProperty("gcl.checking", "on");
      World.run(
          2,
          comm -> {
            try (Grid grid = Grid.of(2, 40_000).ranks(2, 1).halo(1).open(comm)) {
              HaloExchange halo = HaloExchange.plan(grid.doubles("u"));
              long before = status("RssAnon");
              for (int step = 0; step < 250; step++) {
                halo.exchange();
                if (step % 50 == 0) {
                  grid.doubles("kept");
                }
              }
              assertThat(status("RssAnon") - before).isLessThan(120 * MIB);
            }
          });
    }

    private static long status(String key) {
      try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"))) {
        String line = lines.filter(each -> each.startsWith(key)).findFirst().orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) << 10;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void itPasses(Use use) {
    Processes.assumeInstalled("prlimit");
    Processes.Exit outcome =
        Processes.run(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx64m",
            "-XX:TieredStopAtLevel=1",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            Use.class.getName(),
            use.name());
    assertThat(outcome.status()).as("%s", outcome).isZero();
  }
}
