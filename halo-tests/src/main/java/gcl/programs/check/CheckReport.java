package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.launch.output.Json;
import gcl.launch.output.JsonFile;
import gcl.programs.check.Suite.CheckResult;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What {@code gcl check} prints and writes. All ranks call it, and rank 0 prints. */
record CheckReport(Communicator world, Suite suite) {
  void begin() {
    print(world, "Checking %s, with seed %d and %d cases", job(world), suite.seed(), suite.cases());
  }

  void add(CheckResult result) {
    print(
        world,
        "%-6s %-32s %6.2f s",
        result.passed() ? "ok" : "FAILED",
        result.name(),
        result.seconds());
  }

  void end(List<CheckResult> results, Optional<JsonFile> file) {
    if (world.rank() != 0) {
      return;
    }
    List<CheckResult> failed = results.stream().filter(result -> !result.passed()).toList();
    print(world, "%d of %d checks passed", results.size() - failed.size(), results.size());
    failed.forEach(
        result ->
            System.err.println("gcl: check " + result.name() + " failed on " + result.failure()));
    file.ifPresent(target -> target.write(json(results).put("passed", failed.isEmpty())));
  }

  private Json json(List<CheckResult> results) {
    Json json = json(world, suite.seed());
    suite.device().ifPresent(device -> json.put("device", device));
    return json.put("cases", suite.cases())
        .put("checks", results.stream().map(CheckReport::json).toList());
  }

  /** Returns what the results of the checks and of a soak begin with. */
  static Json json(Communicator world, int seed) {
    return new Json()
        .put("transport", world.transport())
        .put("ranks", world.size())
        .put("seed", seed);
  }

  private static Json json(CheckResult result) {
    Json json =
        new Json()
            .put("name", result.name())
            .put("passed", result.passed())
            .put("seconds", result.seconds());
    return result.passed() ? json : json.put("failure", result.failure());
  }

  static String job(Communicator world) {
    return world.size() + (world.size() == 1 ? " rank on " : " ranks on ") + world.transport();
  }

  /** Prints a line on rank 0. */
  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
  static void print(Communicator world, String format, Object... values) {
    if (world.rank() == 0) {
      System.out.println(String.format(Locale.ROOT, format, values));
    }
  }
}
