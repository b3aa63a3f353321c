package gcl.programs.manual;

import static java.util.stream.Collectors.toSet;

import gcl.programs.Gcl;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README, the changelog, or a page under docs. */
record Page(Path path, String text) {
  private static final Pattern FENCED = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```$");
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  static List<Page> all() throws IOException {
    try (Stream<Path> docs = Files.walk(Gcl.ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of("README.md", "CHANGELOG.md").map(Gcl.ROOT::resolve), docs.sorted())
          .filter(path -> path.toString().endsWith(".md"))
          .map(Page::at)
          .toList();
    }
  }

  static Page at(Path path) {
    return new Page(path, read(Gcl.ROOT.resolve(path)));
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String name() {
    return path.getFileName().toString();
  }

  /** Returns the fenced blocks of a language, where "" is that of a block that names none. */
  List<String> blocks(String language) {
    return FENCED
        .matcher(text)
        .results()
        .filter(block -> block.group(1).equalsIgnoreCase(language))
        .map(block -> block.group(2))
        .toList();
  }

  /** Returns the targets of the links and pictures that stay within the repository. */
  List<String> links() {
    return inProse(LINK).filter(target -> !target.contains("://")).toList();
  }

  /** Returns the headings' anchors, as GitHub makes them. */
  Set<String> anchors() {
    return inProse(HEADING)
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .collect(toSet());
  }

  private Stream<String> inProse(Pattern pattern) {
    return pattern.matcher(FENCED.matcher(text).replaceAll("")).results().map(hit -> hit.group(1));
  }
}
