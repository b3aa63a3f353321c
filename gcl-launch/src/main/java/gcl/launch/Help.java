package gcl.launch;

import gcl.launch.command.Command;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import java.lang.module.ModuleDescriptor;
import java.util.List;
import java.util.Optional;

/** The texts of {@code --help} and {@code --version}. */
final class Help {
  private static final int WIDTH = 100;
  private static final String STATUSES =
      "Exit status: 0 success, 1 a wrong result, 2 bad usage or input, 3 a failure while running.";

  private Help() {}

  static String version() {
    String version =
        Optional.ofNullable(Help.class.getModule().getDescriptor())
            .flatMap(ModuleDescriptor::rawVersion)
            .orElse("(version unknown off the module path)");
    return "GCL4J " + version + " on Java " + Runtime.version();
  }

  static String overview(List<Command> commands) {
    var text = new StringBuilder("Usage: gcl COMMAND [FLAGS]\n\n");
    commands.forEach(command -> text.append(row(command.name(), 22, command.summary())));
    return text + "\ngcl COMMAND --help lists a command's flags.\n" + STATUSES;
  }

  static String of(Command command) {
    var text = new StringBuilder();
    text.append(("Usage: gcl " + command.name() + " [FLAGS] " + command.operands()).strip());
    text.append("\n\ngcl ").append(command.name()).append(' ').append(command.summary());
    text.append(".\n\n");
    command.flags().stream()
        .filter(flag -> !flag.help().isEmpty())
        .forEach(flag -> text.append(row(flag)));
    text.append(command.flags().isEmpty() ? "" : "\n").append("Flags of every command:\n");
    CommonFlags.all().forEach(flag -> text.append(row(flag)));
    return text
        + "\nWrite --flag=value or --flag value. An unambiguous prefix of a flag will do.\n"
        + STATUSES;
  }

  private static String row(Flag flag) {
    String letter = flag.letter().isEmpty() ? "    " : "-" + flag.letter() + ", ";
    String value = flag.takesValue() ? ("=" + flag.placeholder()).replace("=[", "[=") : "";
    var help = new StringBuilder(flag.help());
    if (!flag.fallback().isEmpty()) {
      help.append(flag.fallback().contains(" ") ? " (default: " : " (default ");
      help.append(flag.fallback()).append(')');
    }
    flag.names().stream().skip(1).forEach(alias -> help.append("; also spelt --").append(alias));
    return row(letter + flag + value, 37, help.toString());
  }

  /** Puts {@code text} beside {@code term}, wrapped so that each line starts at {@code column}. */
  private static String row(String term, int column, String text) {
    var lines = new StringBuilder();
    var line = new StringBuilder("  " + term + " ");
    for (String word : text.split(" ", -1)) {
      if (line.length() + word.length() >= WIDTH) {
        lines.append(line).append('\n');
        line.setLength(0);
      }
      line.repeat(' ', Math.max(1, column - line.length())).append(word);
    }
    return lines.append(line).append('\n').toString();
  }
}
