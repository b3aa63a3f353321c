package gcl.programs.sweep;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The files that a program's command line names, as they are at one moment.
 *
 * @param states the size, the time of the last change and the path of each
 */
record InputFiles(Set<String> states) {
  private static final String CODE = ".*\\.(java|class|jar)";

  /**
   * Any word or flag's value may be a folder, or a file or class in one of those or the current
   * one.
   */
  static InputFiles of(Program program) throws IOException {
    List<String> names =
        program.words().stream()
            .flatMap(word -> Stream.of(word.replaceFirst("^--[\\w-]+=", "").split(":")))
            .toList();
    List<Path> roots =
        Stream.concat(Stream.of(""), names.stream())
            .map(Path::of)
            .filter(Files::isDirectory)
            .toList();
    var states = new TreeSet<String>();
    for (String name : names) {
      for (Path root : roots) {
        add(root.resolve(name), states);
        add(root.resolve(name.replace('.', '/') + ".class"), states);
      }
    }
    return new InputFiles(states);
  }

  /** Leaves out the data that a run has changed, which are its output. */
  InputFiles withoutOutput(InputFiles afterRun) {
    var kept = new TreeSet<>(states);
    kept.removeIf(state -> !state.matches(CODE) && !afterRun.states.contains(state));
    return new InputFiles(kept);
  }

  /** Adds a file. For a folder, a source file or a class it adds the code in that folder. */
  private static void add(Path named, Set<String> states) throws IOException {
    Path path = named.toAbsolutePath();
    boolean isFile = Files.isRegularFile(path);
    if (isFile) {
      states.add(state(path));
    }
    boolean usesFolder = isFile ? path.toString().matches(".*\\.(java|class)") : path.endsWith("*");
    Path folder = usesFolder ? path.resolveSibling("") : path;
    if (Files.isDirectory(folder) && Files.isReadable(folder)) {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file :
            files
                .filter(each -> each.toString().matches(CODE))
                .filter(Files::isRegularFile)
                .toList()) {
          states.add(state(file));
        }
      }
    }
  }

  private static String state(Path file) throws IOException {
    return Files.size(file) + " " + Files.getLastModifiedTime(file) + " " + file;
  }
}
