package gcl.programs.bench.stencil;

import static gcl.programs.bench.stencil.StencilReport.PLAIN_SPEED;
import static gcl.programs.bench.stencil.StencilReport.SPEED;
import static gcl.programs.bench.stencil.StencilReport.WORKLOADS;

import gcl.launch.command.ExitStatus;
import gcl.launch.flags.CommonFlags;
import gcl.launch.output.Json;
import gcl.launch.start.JavaProcess;
import gcl.launch.start.ScratchFolder;
import gcl.programs.Statistics;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.ResultTable.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Formatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Repeats the benchmark in one new JVM after another, since the JIT may choose otherwise in each.
 *
 * @param words all that follows {@code gcl} for one JVM, except {@code --json}
 * @param rows the names of the rows that it will have
 */
record FreshJvms(int count, List<String> words, List<String> rows) {
  /** Lets each JVM print its own table, and sums them up. The first that fails ends the run. */
  ExitStatus run(ResultFiles files) throws IOException {
    var speeds = new ResultTable();
    try (var folder =
        new ScratchFolder(Path.of(System.getProperty("java.io.tmpdir")), "gcl-jvms")) {
      for (int jvm = 1; jvm <= count; jvm++) {
        System.out.printf("JVM %d of %d%n", jvm, count);
        Path file = folder.path().resolve(jvm + ".json");
        var all = Stream.concat(words.stream(), Stream.of(CommonFlags.JSON + "=" + file)).toList();
        ExitStatus status = ExitStatus.of(JavaProcess.likeThis(all).command().run());
        if (status != ExitStatus.SUCCESS) {
          return status;
        }
        Json json = Json.read(file).orElseThrow(() -> new IOException("a JVM left no results"));
        rows.forEach(row -> speeds.row(row).add(speedsOf(row, json)));
        System.out.println();
      }
    }
    files.publish(
        text(speeds), new Json().put("jvms", count).put(WORKLOADS, speeds.json(FreshJvms::json)));
    return ExitStatus.SUCCESS;
  }

  /** Heat3D has no plain loop. */
  private static Map<String, Double> speedsOf(String row, Json json) {
    Map<String, Double> speeds = new HashMap<>();
    for (String name : List.of(SPEED, PLAIN_SPEED)) {
      json.number(WORKLOADS, row, name).ifPresent(speed -> speeds.put(name, speed));
    }
    return speeds;
  }

  private String text(ResultTable speeds) {
    var text = new Formatter(Locale.ROOT);
    text.format(
        "%-18s %8s %8s %8s %11s%n",
        "speed in " + count + " JVMs", "lowest", "median", "highest", "plain loop");
    speeds
        .rows()
        .forEach(
            (name, row) -> {
              Statistics speed = row.statistics(SPEED);
              text.format(
                  "%-18s %8.2f %8.2f %8.2f", name, speed.min(), speed.median(), speed.max());
              if (row.has(PLAIN_SPEED)) {
                text.format(" %11.2f", row.median(PLAIN_SPEED));
              }
              text.format("%n");
            });
    return text.toString();
  }

  private static Json json(Row row) {
    Json json =
        new Json()
            .put(SPEED, row.median(SPEED))
            .put("lowest_speed", row.statistics(SPEED).min())
            .put("speeds", row.values(SPEED));
    return row.has(PLAIN_SPEED) ? json.put(PLAIN_SPEED, row.median(PLAIN_SPEED)) : json;
  }
}
