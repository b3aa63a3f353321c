package gcl.internal.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** How much more memory this process can touch before Linux would kill it. */
public final class FreeMemory {
  private FreeMemory() {}

  /** Returns the bytes that the host and the job's control groups leave; unknown is unlimited. */
  public static long bytes() {
    return under(Path.of("/"));
  }

  static long under(Path root) {
    OptionalLong kib = number(root.resolve("proc/meminfo"), "MemAvailable:");
    long free = kib.isPresent() ? kib.getAsLong() << 10 : Long.MAX_VALUE;
    Path groups = root.resolve("sys/fs/cgroup");
    for (String line : lines(root.resolve("proc/self/cgroup"))) {
      String[] parts = line.split(":/?", 3);
      if (parts.length == 3 && parts[1].isEmpty()) { // cgroup v2
        free = Math.min(free, inGroup(groups, parts[2], "memory.max", List.of("anon ", "shmem ")));
      } else if (parts.length == 3 && parts[1].equals("memory")) { // cgroup v1
        Path top = groups.resolve("memory");
        free =
            Math.min(
                free,
                inGroup(
                    top, parts[2], "memory.limit_in_bytes", List.of("total_rss ", "total_shmem ")));
      }
    }
    return free;
  }

  /** A batch system sets its limit on some ancestor of the process's own group. */
  private static long inGroup(Path top, String own, String limitFile, List<String> usedKeys) {
    long free = Long.MAX_VALUE;
    for (@Nullable Path group = top.resolve(own);
        group != null && group.startsWith(top);
        group = group.getParent()) {
      long limit = number(group.resolve(limitFile), "").orElse(Long.MAX_VALUE);
      Path stat = group.resolve("memory.stat");
      long used = usedKeys.stream().mapToLong(key -> number(stat, key).orElse(0)).sum();
      free = Math.min(free, limit - used);
    }
    return Math.max(0, free);
  }

  private static OptionalLong number(Path file, String key) {
    for (String line : lines(file)) {
      if (line.startsWith(key)) {
        String digits = line.substring(key.length()).replaceAll("\\D", "");
        return digits.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(digits));
      }
    }
    return OptionalLong.empty();
  }

  private static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException _) {
      return List.of();
    }
  }
}
