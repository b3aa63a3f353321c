package gcl.launch.job;

import gcl.launch.start.Launch;
import gcl.launch.start.LauncherKind;
import gcl.launch.start.ShellCommand;
import gcl.launch.start.Site;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The script that has a scheduler run one launch.
 *
 * @param tasks the processes to make room for
 * @param cpus the processors of each
 * @param folder where it runs
 */
record BatchScript(String name, Site site, Launch launch, int tasks, int cpus, Path folder) {
  String text() {
    var lines = new ArrayList<>(List.of("#!/bin/bash"));
    lines.addAll(scheduler().directives(name, site, tasks, cpus));
    List<String> body = body();
    if (body.stream().anyMatch(line -> line.matches("(?s).*[$`\\\\~\\P{ASCII}].*"))) {
      lines.add("# What stands in single quotes is meant as it is.");
      lines.add("# shellcheck disable=SC1003,SC1112,SC2016,SC2088");
    }
    lines.add("");
    lines.addAll(body);
    return String.join("\n", lines) + "\n";
  }

  Scheduler scheduler() {
    Scheduler scheduler = Scheduler.of(site.profile());
    if (scheduler != Scheduler.SLURM
        && launch.launcher().filter(with -> with.kind() == LauncherKind.SLURM).isPresent()) {
      throw new IllegalArgumentException(
          "srun starts ranks only under Slurm; name your MPI's own LAUNCHER, or correct SCHEDULER");
    }
    return scheduler;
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
}
