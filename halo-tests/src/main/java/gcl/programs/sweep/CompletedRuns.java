package gcl.programs.sweep;

import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
import gcl.internal.settings.Setting;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.output.Json;
import gcl.programs.sweep.RunLauncher.Outcome;
import gcl.programs.sweep.Study.SweepRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Remembers the runs that succeeded, so that a sweep goes on where it was interrupted. A run counts
 * again only with the same command line, settings and input files, and while its output is there.
 *
 * @param settings the profile and the settings, which may come from the environment
 */
record CompletedRuns(List<String> settings) {
  static CompletedRuns of(Invocation invocation) {
    var settings = new ArrayList<String>();
    Profile profile = invocation.profile();
    profile.file().ifPresent(file -> settings.add(file.toString()));
    for (Key key : Key.values()) {
      if (key != Key.TIME) { // a sweep that has run out of time is resumed with more
        settings.add(key + "=" + profile.words(key));
      }
    }
    profile.environment().forEach((name, value) -> settings.add(name + "=" + value.words()));
    profile.defaultFlags().forEach((name, value) -> settings.add(name + "=" + value.words()));
    for (Setting<?> setting : Setting.ALL) {
      if (!setting.equals(Setting.MODE)) {
        settings.add(setting.name() + "=" + invocation.settings().text(setting));
      }
    }
    return new CompletedRuns(List.copyOf(settings));
  }

  Optional<Outcome> find(SweepRun run, InputFiles inputs) {
    Json entry = Json.read(entry(run)).orElseGet(Json::new);
    boolean valid =
        entry.text("of").equals(Optional.of(identity(run)))
            && entry.text("inputs").orElse("").lines().allMatch(inputs.states()::contains)
            && Files.exists(run.output());
    if (!valid) {
      return Optional.empty();
    }
    String grid = entry.text("grid").orElse("");
    double time = entry.number("time").orElse(Double.NaN);
    double wallSeconds = entry.number("wall_seconds").orElse(Double.NaN);
    return Optional.of(new Outcome(run, ExitStatus.SUCCESS, grid, time, wallSeconds, ""));
  }

  void remove(SweepRun run) throws IOException {
    Files.deleteIfExists(entry(run));
  }

  /** An entry that is cut short is no JSON, so it is not recalled. */
  void add(Outcome outcome, InputFiles inputs) throws IOException {
    Json entry =
        new Json()
            .put("of", identity(outcome.run()))
            .put("inputs", String.join("\n", inputs.states()))
            .put("grid", outcome.grid())
            .put("time", outcome.time())
            .put("wall_seconds", outcome.wallSeconds());
    Files.writeString(entry(outcome.run()), entry + "\n");
  }

  private String identity(SweepRun run) {
    return String.join("\n", run.words()) + "\n\n" + String.join("\n", settings);
  }

  private static Path entry(SweepRun run) {
    return Path.of(run.results() + ".done");
  }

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
      boolean usesFolder =
          isFile ? path.toString().matches(".*\\.(java|class)") : path.endsWith("*");
      Path folder = usesFolder ? path.resolveSibling("") : path;
      if (Files.isDirectory(folder) && Files.isReadable(folder)) {
        try (Stream<Path> files = Files.list(folder)) {
          for (Path file : files.toList()) {
            if (file.toString().matches(CODE) && Files.isRegularFile(file)) {
              states.add(state(file));
            }
          }
        }
      }
    }

    private static String state(Path file) throws IOException {
      return Files.size(file) + " " + Files.getLastModifiedTime(file) + " " + file;
    }
  }
}
