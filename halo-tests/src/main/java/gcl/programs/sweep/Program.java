package gcl.programs.sweep;

import gcl.geometry.ProcessGrid;
import gcl.launch.command.Command;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.flags.FlagParser;
import gcl.launch.output.Json;
import gcl.launch.run.RunCommand;
import gcl.programs.commtest.CommTest;
import gcl.programs.md.BoxShape;
import gcl.programs.md.MdCommand;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;

/** What is swept: how it is told its ranks, and which of its figures is its time. */
sealed interface Program {
  /** Reads the words after the sweep's own flags. */
  static Program of(List<String> words) {
    List<String> rest = words.subList(1, words.size());
    return switch (words.getFirst().toLowerCase(Locale.ROOT)) {
      case "md" ->
          new MdProgram(BoxShape.of(parse(new MdCommand(), rest, "xproc", "yproc", "zproc")), rest);
      case "commtest" -> new CommTestProgram(parse(new CommTest(), rest, "nprocx", "nprocy"), rest);
      case "run" -> UserProgram.of(rest);
      default -> UserProgram.of(words);
    };
  }

  /** Returns the command of {@code gcl} that runs it. */
  String command();

  /** Returns what the user typed for it. */
  List<String> words();

  /** Returns what stands for its size in the names of files. */
  String size();

  /** Returns the flags that put it on so many ranks, and have it write its results to a file. */
  List<String> flags(int ranks, Path results);

  /** Returns what its time measures, with the unit. */
  String measure();

  /** Returns its time, from what it wrote or else from how long it ran. */
  OptionalDouble time(Json results, double wallSeconds);

  /** Returns its process grid, if that is known. */
  Optional<ProcessGrid> grid(int ranks, Json results);

  /** Finds a mistake in the flags once, before each run would. */
  private static Arguments parse(Command command, List<String> words, String... ofTheGrid) {
    List<Flag> flags = CommonFlags.after(command.flags());
    Arguments arguments = new FlagParser(flags).parse(words);
    for (Flag flag : flags) {
      String name = flag.names().getFirst();
      boolean varies = List.of(ofTheGrid).contains(name) || name.matches("ranks|mode");
      if (arguments.has(flag) && varies) {
        throw new IllegalArgumentException(
            "the sweep chooses %s for each run; leave it out, and give --ranks and --modes before %s"
                .formatted(flag, command.name()));
      }
      if (arguments.has(flag) && name.matches("json|dry-run|options|help|version")) {
        throw new IllegalArgumentException(
            "%s is for the whole sweep; write it before %s".formatted(flag, command.name()));
      }
    }
    return arguments;
  }

  /** The molecular-dynamics proxy. */
  record MdProgram(BoxShape shape, List<String> words) implements Program {
    @Override
    public String command() {
      return "md";
    }

    @Override
    public String size() {
      boolean cube = shape.nx() == shape.ny() && shape.ny() == shape.nz();
      return cube ? Integer.toString(shape.nx()) : shape.toString();
    }

    @Override
    public List<String> flags(int ranks, Path results) {
      ProcessGrid grid = shape.gridFor(ranks);
      return List.of(
          "--xproc=" + grid.x(), "--yproc=" + grid.y(), "--zproc=" + grid.z(), "--json=" + results);
    }

    @Override
    public String measure() {
      return "seconds for all steps";
    }

    @Override
    public OptionalDouble time(Json results, double wallSeconds) {
      return results.number("seconds");
    }

    @Override
    public Optional<ProcessGrid> grid(int ranks, Json results) {
      return Optional.of(shape.gridFor(ranks));
    }
  }

  /** CommTest, which chooses its own process grid and says which. */
  record CommTestProgram(Arguments arguments, List<String> words) implements Program {
    @Override
    public String command() {
      return "commtest";
    }

    @Override
    public String size() {
      return CommTest.size(arguments);
    }

    @Override
    public List<String> flags(int ranks, Path results) {
      return List.of("--ranks=" + ranks, "--json=" + results);
    }

    @Override
    public String measure() {
      return "microseconds for a step of the library's exchange";
    }

    @Override
    public OptionalDouble time(Json results, double wallSeconds) {
      return results.number("gcl", "step_us");
    }

    @Override
    public Optional<ProcessGrid> grid(int ranks, Json results) {
      return results.number("settings", "nprocx").stream()
          .mapToObj(x -> new ProcessGrid((int) x, ranks / (int) x, 1))
          .findFirst();
    }
  }

  /** A user's program, for which the library chooses the process grid. */
  record UserProgram(String size, List<String> words) implements Program {
    static UserProgram of(List<String> words) {
      List<String> operands = parse(new RunCommand(), words).operands();
      if (operands.isEmpty()) {
        throw new IllegalArgumentException("run needs a program; name a source file, class or jar");
      }
      String program = operands.getFirst();
      if (program.matches(".*\\.(java|jar|class)") && !Files.exists(Path.of(program))) {
        throw new IllegalArgumentException("there is no file " + program + "; check the path");
      }
      String name = program.replaceAll("^.*/|\\.(java|jar|class)$", "");
      return new UserProgram(name.replaceAll("[^\\p{L}\\p{N}_.-]", "_"), words);
    }

    @Override
    public String command() {
      return "run";
    }

    @Override
    public List<String> flags(int ranks, Path results) {
      return List.of("--ranks=" + ranks);
    }

    @Override
    public String measure() {
      return "seconds from start to end";
    }

    @Override
    public OptionalDouble time(Json results, double wallSeconds) {
      return OptionalDouble.of(wallSeconds);
    }

    @Override
    public Optional<ProcessGrid> grid(int ranks, Json results) {
      return Optional.empty();
    }
  }
}
