package gcl.internal.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FreeMemoryTest {
  @TempDir Path root;

  @Test
  void theTightestLimitCounts() throws IOException {
    assertThat(FreeMemory.under(root)).isEqualTo(Long.MAX_VALUE);
    write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    4000 kB\n");
    assertThat(FreeMemory.under(root)).isEqualTo(4_096_000);

    write("proc/self/cgroup", "0::/job/step\n");
    write("sys/fs/cgroup/job/step/memory.max", "max\n");
    write("sys/fs/cgroup/job/memory.max", "3000000\n");
    write("sys/fs/cgroup/job/memory.stat", "anon 1000000\nanon_thp 7\nfile 2000000\n");
    assertThat(FreeMemory.under(root)).isEqualTo(2_000_000);

    write("sys/fs/cgroup/job/memory.stat", "anon 1000000\nshmem 300000\nshmem_thp 7\n");
    assertThat(FreeMemory.under(root)).isEqualTo(1_700_000);

    write("proc/self/cgroup", "5:cpu:/x\n4:memory:/old\n");
    write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "500000\n");
    assertThat(FreeMemory.under(root)).isEqualTo(500_000);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }
}
