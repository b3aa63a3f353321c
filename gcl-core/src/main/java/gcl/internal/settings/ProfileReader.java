package gcl.internal.settings;

import gcl.internal.settings.Assignment.Operator;
import gcl.internal.settings.TextFile.Line;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Cuts a profile, and those that it includes, into assignments. */
final class ProfileReader {
  private static final int MOST_FILES = 100;
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?is)(export\\s+)?([a-z_][\\w.-]*+)\\s*(::?=|[+?]?=)\\s*(.*)");

  private final Variables variables;
  private final List<Path> open = new ArrayList<>();
  private int files;
  private int conditionals;

  private ProfileReader(Map<String, String> environment) {
    this.variables = new Variables(environment);
  }

  /** Reads {@code file}, which {@code origin} names. */
  static Variables read(Path file, String origin, Map<String, String> environment) {
    var reader = new ProfileReader(environment);
    reader.readFile(file, origin);
    return reader.variables;
  }

  private void readFile(Path file, String origin) {
    List<Line> lines = TextFile.lines(file, origin);
    Path real = real(file);
    if (open.contains(real)) {
      String chain = open.stream().map(Path::toString).collect(Collectors.joining(" -> "));
      throw new IllegalArgumentException(
          "%s: the includes form a cycle, %s -> %s; remove one".formatted(origin, chain, real));
    }
    if (++files > MOST_FILES) {
      throw new IllegalArgumentException(
          "%s: a profile may include %d files; merge some".formatted(origin, MOST_FILES));
    }
    open.add(real);
    statements(lines).forEach(this::readStatement);
    open.removeLast();
  }

  /** Drops comments and empty lines, and joins continued ones. */
  private static List<Line> statements(List<Line> lines) {
    var statements = new ArrayList<Line>();
    var text = new StringBuilder();
    String origin = "";
    for (Line line : lines) {
      if (line.text().stripLeading().startsWith("#")) {
        continue;
      }
      origin = text.isEmpty() ? line.origin() : origin;
      String part = Words.withoutComment(line.text()).strip();
      boolean continued = part.endsWith("\\") && !part.endsWith("\\\\");
      text.append(continued ? part.substring(0, part.length() - 1).strip() + " " : part);
      if (!continued) {
        statements.add(new Line(text.toString().strip(), origin));
        text.setLength(0);
      }
    }
    statements.add(new Line(text.toString().strip(), origin));
    return statements.stream().filter(statement -> !statement.text().isEmpty()).toList();
  }

  private void readStatement(Line line) {
    Matcher match = ASSIGNMENT.matcher(line.text());
    if (match.matches()) {
      if (match.group(2).equalsIgnoreCase("include")) {
        include(line, match.group(4), /* optional= */ false);
      } else {
        Operator operator = Operator.of(match.group(3));
        variables.add(
            assignment(line, match.group(2), operator, match.group(4), match.start(1) >= 0));
      }
      return;
    }
    String[] parts = line.text().split("\\s+|(?=\\()", 2);
    String rest = parts.length == 2 ? parts[1] : "";
    switch (parts[0].toLowerCase(Locale.ROOT)) {
      case "include", "source", "." -> include(line, rest, /* optional= */ false);
      case "-include" -> include(line, rest, /* optional= */ true);
      case "export" -> export(line, rest);
      case "module" -> loadModules(line, rest);
      case "ifeq", "ifneq", "ifdef", "ifndef" -> conditionals++;
      case "else" -> {}
      case "endif" -> conditionals = Math.max(0, conditionals - 1);
      default -> throw notUnderstood(line);
    }
  }

  private void include(Line line, String text, boolean optional) {
    Assignment statement = assignment(line, "include", Operator.IMMEDIATE, text, false);
    String name = String.join(" ", variables.words(statement));
    Path file = new ProfileFolder(statement.folder()).included(name);
    if (!optional || Files.exists(file)) {
      readFile(file, line.origin());
    }
  }

  /** Hands on a variable as it is. */
  private void export(Line line, String names) {
    if (!names.matches("[\\w\\s]+")) {
      throw notUnderstood(line);
    }
    for (String name : names.split("\\s+", -1)) {
      variables.add(assignment(line, name, Operator.IMMEDIATE, "$(" + name + ")", true));
    }
  }

  private void loadModules(Line line, String rest) {
    String[] parts = rest.split("\\s+", 2);
    if (parts.length < 2 || !List.of("load", "add").contains(parts[0])) {
      throw notUnderstood(line);
    }
    variables.add(assignment(line, Key.MODULES.name(), Operator.APPEND, parts[1], false));
  }

  private Assignment assignment(
      Line line, String name, Operator operator, String text, boolean exported) {
    return new Assignment(
        KeyNames.canonical(name),
        operator,
        text,
        exported,
        conditionals > 0,
        open.getLast().resolveSibling(""),
        line.origin(),
        variables.count());
  }

  private static IllegalArgumentException notUnderstood(Line line) {
    String start = line.text().substring(0, Math.min(line.text().length(), 60));
    return new IllegalArgumentException(
        "%s: \"%s\" sets nothing; write KEY = value or include FILE, or start a comment with #"
            .formatted(line.origin(), start));
  }

  private static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot resolve " + file, e);
    }
  }
}
