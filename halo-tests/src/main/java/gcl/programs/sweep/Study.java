package gcl.programs.sweep;

import gcl.grid.DeviceMode;
import gcl.internal.settings.Setting;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The runs that the flags ask for, by mode and then by ranks. */
record Study(Program program, List<DeviceMode> modes, List<Integer> ranks, List<SweepRun> runs) {
  static final Flag MODES =
      Flag.of("modes", "MODE,...", "which of mpi, sync, async and gpu to run")
          .withDefault("all, or --mode's");
  static final Flag RANKS =
      Flag.of("ranks", "N,...", "the numbers of ranks").withDefault("2,4,8,16,32").withLetter('n');
  static final Flag FOLDER =
      Flag.of("folder", "DIR", "where the files go").withDefault("the current folder");
  static final Flag SIZE =
      Flag.of("size", "LABEL", "stands for the size in the files' names")
          .withDefault("the program's");

  /** Holds what only the sweep reads. */
  static final String PRIVATE_FOLDER = ".sweep";

  static Study of(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    if (arguments.operands().isEmpty()) {
      throw new IllegalArgumentException(
          "sweep needs md, commtest or a program of yours; write it last, as in gcl sweep --device=gpu md -e -x 80 -y 80 -z 80");
    }
    Program program = Program.of(arguments.operands());
    List<DeviceMode> modes = modes(arguments);
    List<Integer> ranks = ranks(arguments);
    String size = size(arguments, program);
    Path folder = folder(arguments);
    Path hidden = folder.resolve(PRIVATE_FOLDER).toAbsolutePath().normalize();
    List<String> settings =
        CommonFlags.settingsIn(arguments.without(CommonFlags.flag(Setting.MODE)));
    var runs = new ArrayList<SweepRun>();
    for (DeviceMode mode : modes) {
      for (int count : ranks) {
        String name = "out_" + count + "proc_" + size + "_" + mode;
        Path results = hidden.resolve(name + ".json");
        var words = new ArrayList<>(List.of(program.command(), "--mode=" + mode));
        words.addAll(settings);
        words.addAll(program.flags(count, results));
        words.addAll(program.words());
        runs.add(
            new SweepRun(mode, count, List.copyOf(words), folder.resolve(name + ".txt"), results));
      }
    }
    return new Study(program, modes, ranks, List.copyOf(runs));
  }

  static Path folder(Arguments arguments) {
    return arguments.path(FOLDER).orElse(Path.of(""));
  }

  static List<Integer> ranks(Arguments arguments) {
    return items(arguments.text(RANKS).orElse(RANKS.fallback()))
        .map(item -> arguments.with(RANKS, item).integer(RANKS, 1).orElseThrow())
        .distinct()
        .sorted()
        .toList();
  }

  private static List<DeviceMode> modes(Arguments arguments) {
    Optional<String> single =
        arguments.text(CommonFlags.flag(Setting.MODE)).filter(m -> !m.equalsIgnoreCase("auto"));
    Optional<String> list = arguments.text(MODES).or(() -> single);
    if (list.isEmpty()) {
      return List.of(DeviceMode.values());
    }
    return items(list.get())
        .map(item -> arguments.with(MODES, item).choice(MODES, DeviceMode.class).orElseThrow())
        .distinct()
        .toList();
  }

  private static Stream<String> items(String list) {
    return Stream.of(list.strip().split("\\s*,\\s*|\\s+", -1));
  }

  private static String size(Arguments arguments, Program program) {
    String size = arguments.text(SIZE).orElseGet(program::size);
    if (!size.matches("[\\p{L}\\p{N}_.-]{1,100}")) {
      throw new IllegalArgumentException(
          "\"%s\" cannot stand in a file's name; set %s to at most 100 letters, digits, dots and hyphens"
              .formatted(size, SIZE));
    }
    return size;
  }

  /**
   * One mode on one number of ranks.
   *
   * @param words all that follows {@code gcl}
   * @param output gets what it prints
   * @param results where it writes its JSON, if it has any
   */
  record SweepRun(DeviceMode mode, int ranks, List<String> words, Path output, Path results) {
    @Override
    public String toString() {
      return mode + " on " + ranks + (ranks == 1 ? " rank" : " ranks");
    }
  }
}
