package gcl.programs.sweep;

import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
import gcl.internal.settings.Setting;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.output.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Remembers the runs that succeeded, so that a sweep goes on where it was interrupted. A run counts
 * again only with the same command line, circumstances and input files, and while its output is
 * there.
 *
 * @param circumstances the profile and the settings, which may come from the environment
 */
record CompletedRuns(List<String> circumstances) {
  static CompletedRuns of(Invocation invocation) {
    var circumstances = new ArrayList<String>();
    Profile profile = invocation.profile();
    profile.file().ifPresent(file -> circumstances.add(file.toString()));
    for (Key key : Key.values()) {
      if (key != Key.TIME) { // a sweep that has run out of time is resumed with more
        circumstances.add(key + "=" + profile.words(key));
      }
    }
    profile.environment().forEach((name, value) -> circumstances.add(name + "=" + value.words()));
    profile.defaultFlags().forEach((name, value) -> circumstances.add(name + "=" + value.words()));
    for (Setting<?> setting : Setting.ALL) {
      if (!setting.equals(Setting.MODE)) {
        circumstances.add(setting.name() + "=" + invocation.settings().text(setting));
      }
    }
    return new CompletedRuns(List.copyOf(circumstances));
  }

  Optional<Outcome> find(Run run, InputFiles inputs) {
    return Json.read(entry(run))
        .filter(entry -> entry.text("of").equals(Optional.of(identity(run))))
        .filter(
            entry -> entry.text("inputs").orElse("").lines().allMatch(inputs.states()::contains))
        .filter(_ -> Files.exists(run.output()))
        .map(
            entry ->
                new Outcome(
                    run,
                    ExitStatus.SUCCESS,
                    entry.text("grid").orElse(""),
                    entry.number("time").orElse(Double.NaN),
                    entry.number("wall_seconds").orElse(Double.NaN),
                    ""));
  }

  void remove(Run run) throws IOException {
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

  private String identity(Run run) {
    return String.join("\n", run.words()) + "\n\n" + String.join("\n", circumstances);
  }

  private static Path entry(Run run) {
    return Path.of(run.results() + ".done");
  }
}
