package gcl.launch;

import gcl.internal.settings.Spelling;
import gcl.internal.settings.Value;
import gcl.launch.command.Command;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/** The commands that there are, sorted by name. */
public record Commands(List<Command> all) {
  /** Returns those that the modules on the module path provide. */
  public static Commands installed() {
    return new Commands(
        ServiceLoader.load(Command.class).stream()
            .map(ServiceLoader.Provider::get)
            .sorted(Comparator.comparing(Command::name))
            .toList());
  }

  static List<String> wordsOf(Command command) {
    return List.of(command.name().split(" ", -1));
  }

  /** Returns the commands of two words that start with this one, such as {@code bench}. */
  List<Command> family(String word) {
    return all.stream().filter(command -> command.name().startsWith(word + " ")).toList();
  }

  /** Returns the command that a command line starts with. */
  Command select(List<String> words) {
    for (Command command : all) {
      List<String> name = wordsOf(command);
      if (words.size() >= name.size() && words.subList(0, name.size()).equals(name)) {
        return command;
      }
    }
    throw new IllegalArgumentException(whyNone(words));
  }

  /** Refuses a profile's default {@code flags} for a command that does not exist. */
  void requireKnown(String name, Value flags) {
    if (!names(all).contains(name)) {
      throw new IllegalArgumentException(
          "%s: these are flags for \"%s\", which is no command; the nearest is %s"
              .formatted(flags.origin(), name, Spelling.nearest(name, names(all))));
    }
  }

  private String whyNone(List<String> words) {
    if (words.isEmpty() || words.getFirst().startsWith("-")) {
      return "a command comes first; write one of " + String.join(", ", names(all));
    }
    String first = words.getFirst();
    if (!family(first).isEmpty()) {
      return first
          + " needs a second word; write one of "
          + String.join(", ", names(family(first)));
    }
    List<String> known = all.stream().map(command -> wordsOf(command).getFirst()).toList();
    return "unknown command \"%s\"; the nearest is %s, and --help lists all"
        .formatted(first, Spelling.nearest(first, known));
  }

  private static List<String> names(List<Command> commands) {
    return commands.stream().map(Command::name).toList();
  }
}
