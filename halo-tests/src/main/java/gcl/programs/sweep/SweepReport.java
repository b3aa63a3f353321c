package gcl.programs.sweep;

import gcl.grid.DeviceMode;
import gcl.launch.command.ExitStatus;
import gcl.launch.output.Json;
import gcl.programs.bench.Chart;
import gcl.programs.sweep.RunLauncher.Outcome;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A finished sweep, in each of its forms. Speed-ups are over the first run that has a time. */
record SweepReport(Study study, List<Outcome> outcomes) {
  /** Refusals are part of a study, unless there is nothing else. */
  ExitStatus status() {
    return Stream.of(ExitStatus.WRONG_RESULT, ExitStatus.FAILURE, ExitStatus.SUCCESS)
        .filter(status -> outcomes.stream().anyMatch(outcome -> outcome.status() == status))
        .findFirst()
        .orElse(ExitStatus.BAD_INPUT);
  }

  String table() {
    var text = new StringBuilder(line("mode", "ranks", "grid", "result", "time", "speed-up", ""));
    for (Outcome outcome : outcomes) {
      text.append(
          line(
              outcome.run().mode(),
              outcome.run().ranks(),
              outcome.grid().isEmpty() ? "-" : outcome.grid(),
              outcome.result(),
              number("%.3f", outcome.time(), "-"),
              number("%.2f", speedUp(outcome), "-"),
              outcome.reason()));
    }
    return text + "\nTime is in " + study.program().measure() + "; " + aboutSpeedUp() + ".\n";
  }

  String csv() {
    var text = new StringBuilder("mode,ranks,grid,result,time,speed_up,wall_seconds,file,reason\n");
    for (Outcome outcome : outcomes) {
      text.append(
          Stream.of(
                  outcome.run().mode().toString(),
                  Integer.toString(outcome.run().ranks()),
                  outcome.grid(),
                  outcome.result(),
                  number("%.6f", outcome.time(), ""),
                  number("%.4f", speedUp(outcome), ""),
                  number("%.3f", outcome.wallSeconds(), ""),
                  cell(String.valueOf(outcome.run().output().getFileName())),
                  cell(outcome.reason()))
              .collect(Collectors.joining(",", "", "\n")));
    }
    return text.toString();
  }

  String svg() {
    return Chart.oneAboveAnother(
        chart("Time", study.program().measure(), Outcome::time).bars(),
        chart("Speed-up", aboutSpeedUp(), this::speedUp).bars());
  }

  Json json() {
    return new Json()
        .put("command", title())
        .put("measure", study.program().measure())
        .put("runs", outcomes.stream().map(this::json).toList());
  }

  /** Quotes a text. An apostrophe keeps a spreadsheet from taking it for a formula. */
  private static String cell(String text) {
    String inert = text.matches("(?s)\\s*[=+@-].*") ? "'" + text : text;
    return inert.matches("[\\w.-]*") ? inert : '"' + inert.replace("\"", "\"\"") + '"';
  }

  private Json json(Outcome outcome) {
    return new Json()
        .put("mode", outcome.run().mode().toString())
        .put("ranks", outcome.run().ranks())
        .put("grid", outcome.grid())
        .put("result", outcome.result())
        .put("time", outcome.time())
        .put("speed_up", speedUp(outcome))
        .put("wall_seconds", outcome.wallSeconds())
        .put("file", outcome.run().output().toString())
        .put("reason", outcome.reason());
  }

  private Chart chart(String name, String unit, ToDoubleFunction<Outcome> value) {
    return new Chart(
        name + " of " + title(),
        unit,
        study.ranks().stream().map(ranks -> ranks + (ranks == 1 ? " rank" : " ranks")).toList(),
        study.modes().stream().map(mode -> series(mode, value)).toList());
  }

  private Chart.Series series(DeviceMode mode, ToDoubleFunction<Outcome> value) {
    List<Outcome> own = outcomes.stream().filter(each -> each.run().mode() == mode).toList();
    String gaps =
        own.stream()
            .filter(outcome -> !outcome.succeeded())
            .map(Outcome::result)
            .distinct()
            .collect(Collectors.joining(", "));
    return new Chart.Series(
        gaps.isEmpty() ? mode.toString() : mode + " (gaps: " + gaps + ")",
        own.stream().map(value::applyAsDouble).toList());
  }

  private String title() {
    Program program = study.program();
    return (program.command() + " " + String.join(" ", program.words()))
        .replaceAll("\\p{Cntrl}", " ")
        .strip();
  }

  private Optional<Outcome> baseline() {
    return outcomes.stream().filter(outcome -> outcome.time() > 0).findFirst();
  }

  private double speedUp(Outcome outcome) {
    return baseline().map(Outcome::time).orElse(Double.NaN) / outcome.time();
  }

  private String aboutSpeedUp() {
    return baseline().map(first -> "speed-up is over " + first.run()).orElse("no run has one");
  }

  private static String line(Object... cells) {
    return String.format(Locale.ROOT, "%-6s %6s  %-9s %-8s %12s %9s  %s", cells).stripTrailing()
        + "\n";
  }

  private static String number(String format, double value, String none) {
    return Double.isFinite(value) ? String.format(Locale.ROOT, format, value) : none;
  }
}
