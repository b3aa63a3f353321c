package gcl.internal.settings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A folder of files named {@code Options.NAME}, in which the link {@code Options} picks one. */
public record ProfileFolder(Path path) {
  private static final String PREFIX = "Options.";

  /** Returns the installation's {@code options}, or if that is unknown, the current folder's. */
  public static ProfileFolder installed() {
    String home = System.getProperty("gcl.home", System.getenv().getOrDefault("GCL_HOME", ""));
    return new ProfileFolder(Path.of(home, "options").toAbsolutePath());
  }

  /** Returns the names of its profiles, sorted. */
  public List<String> names() {
    try (Stream<Path> files = Files.list(path)) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .filter(name -> name.startsWith(PREFIX))
          .map(name -> name.substring(PREFIX.length()))
          .sorted()
          .toList();
    } catch (IOException _) {
      return List.of();
    }
  }

  /** Returns {@code Options}, even if it is a link to nothing. */
  Optional<Path> picked() {
    Path link = path.resolve("Options");
    return isThere(link) ? Optional.of(link) : Optional.empty();
  }

  /** Returns the profile that {@code origin} means by a name or a path. */
  Path named(String name, String origin) {
    Path given = expandTilde(name);
    if (name.contains("/")) {
      return given.toAbsolutePath().normalize();
    }
    return Stream.of(path.resolve(PREFIX + name), given, path.resolve(name), Path.of(PREFIX + name))
        .filter(ProfileFolder::isThere)
        .findFirst()
        .map(Path::toAbsolutePath)
        .orElseThrow(() -> unknown(name, origin));
  }

  /** Returns what a profile in this folder means by {@code include}: its own, or a shipped one. */
  Path included(String name) {
    Path beside = path.resolve(expandTilde(name));
    Path shipped = installed().path;
    return Stream.of(
            beside,
            path.resolve(PREFIX + name),
            shipped.resolve(name),
            shipped.resolve(PREFIX + name))
        .filter(ProfileFolder::isThere)
        .findFirst()
        .orElse(beside);
  }

  static Path expandTilde(String path) {
    return path.startsWith("~/")
        ? Path.of(System.getProperty("user.home"), path.substring(2))
        : Path.of(path);
  }

  private IllegalArgumentException unknown(String name, String origin) {
    List<String> names = names();
    String remedy =
        names.isEmpty()
            ? "give its path, or set GCL_HOME to the folder that holds options/"
            : "give its path, or one of " + String.join(", ", names);
    return new IllegalArgumentException(
        "%s: there is no profile \"%s\" in %s; %s".formatted(origin, name, path, remedy));
  }

  private static boolean isThere(Path file) {
    return Files.exists(file, LinkOption.NOFOLLOW_LINKS);
  }
}
