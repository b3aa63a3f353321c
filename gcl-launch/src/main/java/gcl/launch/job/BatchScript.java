package gcl.launch.job;

import gcl.internal.settings.Key;
import gcl.launch.start.Launch;
import gcl.launch.start.ShellCommand;
import gcl.launch.start.Site;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The script that has Slurm run one launch.
 *
 * @param tasks the processes to make room for
 * @param cpus the processors of each
 * @param folder where it runs
 */
record BatchScript(String name, Site site, Launch launch, int tasks, int cpus, Path folder) {
  String text() {
    var lines = new ArrayList<>(List.of("#!/bin/bash"));
    directives().forEach(directive -> lines.add("#SBATCH " + directive));
    List<String> body = body();
    if (body.stream().anyMatch(line -> line.matches("(?s).*[$`\\\\~\\P{ASCII}].*"))) {
      lines.add("# What stands in single quotes is meant as it is.");
      lines.add("# shellcheck disable=SC1003,SC1112,SC2016,SC2088");
    }
    lines.add("");
    lines.addAll(body);
    return String.join("\n", lines) + "\n";
  }

  private List<String> directives() {
    var directives = new ArrayList<>(List.of("--job-name=" + name, "--ntasks=" + tasks));
    site.profile()
        .count(Key.RANKS_PER_HOST)
        .ifPresent(
            perHost -> {
              directives.add("--nodes=" + Math.ceilDiv(tasks, perHost));
              directives.add("--ntasks-per-node=" + Math.min(tasks, perHost));
            });
    if (cpus > 1) {
      directives.add("--cpus-per-task=" + cpus);
    }
    directives.addAll(site.allocationFlags());
    for (String word : site.profile().words(Key.SBATCH_ARGS)) {
      directives.add((word.startsWith("-") ? "" : directives.removeLast() + " ") + quote(word));
    }
    return directives;
  }

  /** Variables come before modules, which add to search paths. */
  private List<String> body() {
    ShellCommand command = launch.afterModules();
    var lines = new ArrayList<String>();
    lines.add("cd " + ShellCommand.quote(folder.toString()) + " || exit 3");
    new TreeMap<>(command.environment())
        .forEach((key, value) -> lines.add("export " + key + "=" + ShellCommand.quote(value)));
    if (!launch.modules().isEmpty()) {
      lines.addAll(List.of("# shellcheck source=/dev/null", Launch.FIND_MODULES));
      lines.add(launch.loadModules() + " || exit 3");
    }
    lines.add("exec " + new ShellCommand(Map.of(), command.words()));
    return lines;
  }

  /** sbatch reads a directive itself, and knows double quotes and backslashes but no variables. */
  private static String quote(String word) {
    if (word.contains("\n") || word.contains("\r")) {
      throw new IllegalArgumentException(
          "a word of SBATCH_ARGS holds a line break, which no directive can; remove it");
    }
    return word.matches("[^\\s\"'\\\\#]+")
        ? word
        : '"' + word.replaceAll("[\"\\\\]", "\\\\$0") + '"';
  }
}
