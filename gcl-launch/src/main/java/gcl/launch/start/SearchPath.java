package gcl.launch.start;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Finds programs as a shell does. */
public final class SearchPath {
  private SearchPath() {}

  /** Returns the file of a program that is named by its path, or that is on {@code PATH}. */
  public static Optional<Path> find(String program) {
    return find(program, inherited());
  }

  static Optional<Path> find(String program, String path) {
    return Arrays.stream((program.contains("/") ? "" : path).split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder).resolve(program))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  static String inherited() {
    return System.getenv().getOrDefault("PATH", "");
  }
}
