package gcl.launch.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineTest {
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
