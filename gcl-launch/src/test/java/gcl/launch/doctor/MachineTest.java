package gcl.launch.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineTest {
  @Test
  void ranksOverlapOnlyWithinAHost() {
    var first = new RankCores(0, "a", List.of(0, 1, 2, 8), List.of(0));
    var second = new RankCores(1, "a", List.of(1, 2, 3), List.of(0, 1));
    var remote = new RankCores(2, "b", List.of(0, 1), List.of());
    assertThat(RankCores.report(List.of(first, second, remote), 1, false))
        .containsIgnoringWhitespaces("0 a 0-2,8 0", "1 a 1-3 0-1", "2 b 0-1 unknown")
        .containsOnlyOnce("overlap")
        .contains("ranks 0-1 overlap on CPUs 1-2 of a");
    assertThat(RankCores.report(List.of(first, remote), 3, false))
        .contains("No two ranks share", "rank 2 has 2");
  }

  @Test
  void whatIsMissingComesWithItsRemedy(@TempDir Path folder) throws IOException {
    Path control = folder.resolve("enabled");
    assertThat(Machine.hugePages(Files.writeString(control, "always [madvise] never\n")))
        .isEqualTo("on (madvise)");
    assertThat(Machine.hugePages(Files.writeString(control, "always madvise [never]\n")))
        .startsWith("missing: ")
        .endsWith("write madvise to " + control);
    assertThat(Machine.sharedMemory(folder.resolve("gone"))).contains("missing: ", "--shm-size");
    assertThat(Machine.launcher(folder + "/gone")).contains("missing: ", "correct the profile");
    assertThat(Machine.devices("cuda")).contains("missing: ", "gcl-gpu");
    assertThat(Machine.vectors(0)).contains("missing: ", "--add-modules jdk.incubator.vector");
  }
}
