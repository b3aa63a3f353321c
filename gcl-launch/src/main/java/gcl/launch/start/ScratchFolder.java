package gcl.launch.start;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder, which goes with all that is in it on closing or at Ctrl-C. */
public final class ScratchFolder implements AutoCloseable {
  private final Path path;
  private final Thread hook = new Thread(this::deleteAtExit);

  /** Makes a folder in {@code parent} whose name starts with {@code prefix}. */
  public ScratchFolder(Path parent, String prefix) throws IOException {
    path = Files.createTempDirectory(parent, prefix);
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException _) {
      deleteAtExit();
    }
  }

  /** Returns the folder. */
  public Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    delete();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The JVM is exiting, and the hook finds nothing left.
    }
  }

  private void deleteAtExit() {
    try {
      delete();
    } catch (IOException | UncheckedIOException _) {
      System.err.println("gcl: " + path + " is left behind; remove it");
    }
  }

  private synchronized void delete() throws IOException {
    if (Files.exists(path)) {
      try (Stream<Path> all = Files.walk(path)) {
        for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(each);
        }
      }
    }
  }
}
