package gcl.internal.settings;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides what each name in a profile stands for, and refuses those that stand for nothing. */
final class Interpreter {
  private static final Pattern MENTION = Pattern.compile("\\$[({]?(\\w+)");
  private static final Pattern DEFINITION = Pattern.compile("(?s)[A-Za-z_]\\w*=.*");

  private final Variables variables;
  private final Set<String> mentioned = new HashSet<>();
  private final Map<String, Value> values = new LinkedHashMap<>();
  private final Map<String, Value> exports = new LinkedHashMap<>();
  private final List<String> ignored = new ArrayList<>();

  /** Whether this is an Options file of the C++ CommTest, whose names we cannot all know. */
  private final boolean forMake;

  private Interpreter(Variables variables) {
    this.variables = variables;
    List<Assignment> all = variables.all().stream().flatMap(List::stream).toList();
    this.forMake = all.stream().anyMatch(a -> !a.exported() && KeyNames.isCompilers(a.name()));
    for (Assignment assignment : all) {
      MENTION.matcher(assignment.text()).results().forEach(name -> mentioned.add(name.group(1)));
    }
  }

  static Profile interpret(Path file, Variables variables) {
    var interpreter = new Interpreter(variables);
    variables.all().forEach(interpreter::classify);
    return new Profile(
        Optional.of(file), interpreter.values, interpreter.exports, interpreter.ignored);
  }

  /** Reads words of the form {@code NAME=value}. */
  static Map<String, Value> definitions(Value value) {
    var definitions = new LinkedHashMap<String, Value>();
    for (String word : value.words()) {
      if (!DEFINITION.matcher(word).matches()) {
        throw new IllegalArgumentException(
            "%s: \"%s\" sets no variable; write NAME=value, with quotes around spaces"
                .formatted(value.origin(), word));
      }
      String[] parts = word.split("=", 2);
      definitions.put(parts[0], new Value(List.of(parts[1]), value.origin()));
    }
    return definitions;
  }

  private void classify(List<Assignment> assignments) {
    Assignment last = assignments.getLast();
    String name = last.name();
    boolean exported = assignments.stream().anyMatch(Assignment::exported);
    if (KeyNames.isOurs(name)) {
      setKey(last);
    } else if (!exported && KeyNames.isCompilers(name)) {
      ignored.add(name);
    } else if (KeyNames.slipOf(name).isPresent() && !mentioned.contains(name)) {
      throw unknown(last);
    } else if (exported || KeyNames.isEnvironments(name)) {
      export(last);
    } else if (forMake) {
      ignored.add(name);
    } else if (!mentioned.contains(name)) {
      throw unknown(last);
    }
  }

  private void setKey(Assignment last) {
    try {
      var value = new Value(variables.value(last.name()), last.origin());
      if (!value.text().isBlank()) {
        values.put(last.name(), checked(last, value));
      }
    } catch (IllegalArgumentException e) {
      // make's MPI_ROOT often rests on a module or a command, and the launcher will do without it.
      if (!forMake || !last.name().equals(Key.MPI_ROOT.name())) {
        throw e;
      }
      ignored.add(last.name());
    }
  }

  private static Value checked(Assignment last, Value value) {
    for (Key key : Key.values()) {
      if (key.name().equals(last.name())) {
        return key.check(located(key, value, last.folder()));
      }
    }
    for (Setting<?> setting : Setting.ALL) {
      if (setting.key().equals(last.name())) {
        setting.parse(value.text(), value.origin() + ": " + last.name());
      }
    }
    boolean library = last.name().equals(Setting.MPI_LIBRARY.key());
    return library ? withProgramIn(last.folder(), List.of(value.text()), value.origin()) : value;
  }

  /** A relative path starts at the file that holds it, so that a profile works from anywhere. */
  private static Value located(Key key, Value value, Path folder) {
    return switch (key.form()) {
      case PATH -> new Value(List.of(resolve(folder, value.text())), value.origin());
      case COMMAND -> withProgramIn(folder, value.words(), value.origin());
      default -> value;
    };
  }

  /** A first word without a slash is left to the system's search. */
  private static Value withProgramIn(Path folder, List<String> words, String origin) {
    var located = new ArrayList<>(words);
    if (words.getFirst().contains("/")) {
      located.set(0, resolve(folder, words.getFirst()));
    }
    return new Value(List.copyOf(located), origin);
  }

  private static String resolve(Path folder, String path) {
    return folder.resolve(ProfileFolder.expandTilde(path)).normalize().toString();
  }

  /** As in a shell, {@code export A=1 B=2} sets two variables. */
  private void export(Assignment last) {
    List<String> words = variables.value(last.name());
    List<String> more = words.stream().skip(1).toList();
    boolean several = more.stream().allMatch(DEFINITION.asMatchPredicate());
    String text = String.join(" ", several ? words.stream().limit(1).toList() : words);
    var all = new ArrayList<>(List.of(last.name() + "=" + text));
    all.addAll(several ? more : List.of());
    exports.putAll(definitions(new Value(all, last.origin())));
  }

  private static IllegalArgumentException unknown(Assignment assignment) {
    String name = assignment.name();
    return assignment.mistake(
        "unknown key %s; the nearest is %s, and ENV += %s=... sets a variable for the ranks"
            .formatted(name, KeyNames.nearest(name), name));
  }
}
