package gcl.programs.device;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.grid.Device;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Eight processes load JOCL and JCuda at the same moment, with an empty temporary folder. */
@Tag("long")
class LoadingTest {
  private static final int RANKS = 8;

  @TempDir Path temporary;
  @TempDir Path meeting;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void allStartAndLeaveNoFile(boolean modules) throws Exception {
    Backend.OPENCL.require();
    Backend.CUDA.require();
    Callable<Outcome> rank = () -> Backend.CUDA.offerTo(Gcl.process(java(modules))).run();
    try (ExecutorService threads = Executors.newFixedThreadPool(RANKS)) {
      for (Future<Outcome> ended : threads.invokeAll(Collections.nCopies(RANKS, rank))) {
        assertThat(ended.get()).isEqualTo(new Outcome(0, modules + " 2 1\n", ""));
      }
    }
    assertThat(temporary).isEmptyDirectory();
  }

  /**
   * Left alone, JOCL leaves its file behind, and on the module path JCuda does not find its own.
   */
  @Test
  void underGclRunAProgramMayCallTheBindingsFirst() throws IOException {
    Backend.OPENCL.require();
    String source =
        """
        void main() {
          int[] count = new int[1];
          org.jocl.CL.clGetPlatformIDs(0, null, count);
          IO.println((count[0] > 0) + " " + jcuda.driver.JCudaDriver.cuInit(0));
        }
        """;
    Path program = Files.writeString(meeting.resolve("First.java"), source);
    Gcl run =
        Gcl.with("run", program.toString()).env("GCL_JAVA_FLAGS", "-Djava.io.tmpdir=" + temporary);
    assertThat(Backend.CUDA.offerTo(run).run()).isEqualTo(new Outcome(0, "true 0\n", ""));
    assertThat(temporary).isEmptyDirectory();
  }

  private String[] java(boolean modules) {
    String own = Gcl.ROOT.resolve("halo-tests/target/test-classes").toString();
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-XX:-UsePerfData", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    words.add("-Djava.io.tmpdir=" + temporary);
    if (modules) {
      String path =
          "%1$s/gcl-core/target/classes:%1$s/gcl-gpu/target/classes:%1$s/gcl-gpu/target/lib"
              .formatted(Gcl.ROOT);
      words.addAll(List.of("-p", path, "--add-modules=gcl.core", "-cp", own));
      words.add("--enable-native-access=gcl.core,gcl.gpu,jocl,jcuda");
    } else {
      words.addAll(List.of("-cp", System.getProperty("java.class.path")));
      words.add("--enable-native-access=ALL-UNNAMED");
    }
    words.addAll(List.of(Rank.class.getName(), meeting.toString()));
    return words.toArray(String[]::new);
  }

  static final class Rank {
    private Rank() {}

    public static void main(String[] args) throws IOException, InterruptedException {
      Path meeting = Path.of(args[0]);
      Files.createFile(meeting.resolve("rank" + ProcessHandle.current().pid()));
      for (long present = 0; present < RANKS; Thread.sleep(2)) {
        try (Stream<Path> files = Files.list(meeting)) {
          present = files.count();
        }
      }
      System.out.printf(
          "%s %d %d%n",
          Device.class.getModule().isNamed(),
          Device.list("cuda").size(),
          Device.list("opencl").size());
    }
  }
}
