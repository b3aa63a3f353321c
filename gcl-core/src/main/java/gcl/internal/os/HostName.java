package gcl.internal.os;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** What this host calls itself. No name server is asked, which can take seconds on a laptop. */
public final class HostName {
  private HostName() {}

  /** Returns the name, or {@code localhost} where the system does not tell it. */
  public static String get() {
    try {
      String name =
          Files.readString(Path.of("/proc/sys/kernel/hostname"), StandardCharsets.ISO_8859_1)
              .strip();
      return name.isEmpty() ? "localhost" : name;
    } catch (IOException _) {
      return "localhost";
    }
  }
}
