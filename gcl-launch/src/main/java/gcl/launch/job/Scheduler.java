package gcl.launch.job;

import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
import gcl.launch.start.Site;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;

/** The batch systems, and the directives by which a script asks each for its hosts. */
enum Scheduler {
  SLURM("sbatch", "#SBATCH ", Key.SBATCH_ARGS),

  /** PBS Professional and OpenPBS. */
  PBS("qsub", "#PBS ", Key.QSUB_ARGS);

  /** Takes a script on its standard input. */
  final String program;

  private final String prefix;
  private final Key moreArguments;

  Scheduler(String program, String prefix, Key moreArguments) {
    this.program = program;
    this.prefix = prefix;
    this.moreArguments = moreArguments;
  }

  static Scheduler of(Profile profile) {
    return valueOf(profile.text(Key.SCHEDULER).orElse("slurm").toUpperCase(Locale.ROOT));
  }

  /** Returns the lines that make room for so many processes, with so many processors each. */
  List<String> directives(String name, Site site, int tasks, int cpus) {
    for (Scheduler other : values()) {
      if (other != this && site.profile().get(other.moreArguments).isPresent()) {
        throw new IllegalArgumentException(
            "%s: %s is not for %s; write %s, or correct SCHEDULER"
                .formatted(
                    site.profile().get(other.moreArguments).get().origin(),
                    other.moreArguments,
                    program,
                    moreArguments));
      }
    }
    List<String> lines =
        this == SLURM ? ofSlurm(name, site, tasks, cpus) : ofPbs(name, site.profile(), tasks, cpus);
    List<String> more = site.profile().words(moreArguments);
    if (!more.isEmpty() && !more.getFirst().startsWith("-")) {
      throw new IllegalArgumentException(
          "%s begins with \"%s\", which is no option of %s; put its option in front"
              .formatted(moreArguments, more.getFirst(), program));
    }
    for (String word : more) {
      lines.add((word.startsWith("-") ? "" : lines.removeLast() + " ") + quote(word));
    }
    return lines.stream().map(line -> prefix + line).toList();
  }

  private static List<String> ofSlurm(String name, Site site, int tasks, int cpus) {
    var lines = new ArrayList<>(List.of("--job-name=" + name, "--ntasks=" + tasks));
    site.profile()
        .count(Key.RANKS_PER_HOST)
        .ifPresent(
            perHost -> {
              lines.add("--nodes=" + Math.ceilDiv(tasks, perHost));
              lines.add("--ntasks-per-node=" + Math.min(tasks, perHost));
            });
    if (cpus > 1) {
      lines.add("--cpus-per-task=" + cpus);
    }
    lines.addAll(site.allocationFlags());
    return lines;
  }

  /** As Slurm does unasked, the job gets the submitter's environment and one file of output. */
  private static List<String> ofPbs(String name, Profile profile, int tasks, int cpus) {
    var lines = new ArrayList<>(List.of("-N " + name, "-l select=" + chunks(profile, tasks, cpus)));
    profile.count(Key.RANKS_PER_HOST).ifPresent(_ -> lines.add("-l place=scatter"));
    profile
        .text(Key.TIME)
        .filter(time -> !time.equalsIgnoreCase("unlimited"))
        .ifPresent(time -> lines.add("-l walltime=" + wallTime(time)));
    profile.text(Key.PARTITION).ifPresent(queue -> lines.add("-q " + queue));
    profile.text(Key.ACCOUNT).ifPresent(account -> lines.add("-A " + account));
    lines.addAll(List.of("-j oe", "-V"));
    return lines;
  }

  /** A chunk is a host's share of the job, or with no RANKS_PER_HOST one process. */
  private static String chunks(Profile profile, int tasks, int cpus) {
    OptionalInt perHost = profile.count(Key.RANKS_PER_HOST);
    int gpus = profile.count(Key.GPUS_PER_HOST).orElse(0);
    if (gpus > 0 && perHost.isEmpty() && tasks > 1) {
      throw new IllegalArgumentException(
          "PBS can give each host GPUS_PER_HOST only if it knows a host's ranks; set RANKS_PER_HOST too");
    }
    if (profile.text(Key.CONSTRAINT).filter(resource -> !resource.contains("=")).isPresent()) {
      throw new IllegalArgumentException(
          "under PBS, CONSTRAINT is a resource with its value; write it as NAME=VALUE");
    }
    int ranks = Math.min(tasks, perHost.orElse(1));
    return Math.ceilDiv(tasks, ranks)
        + (":ncpus=" + (long) ranks * cpus + ":mpiprocs=" + ranks + ":ompthreads=" + cpus)
        + (gpus > 0 ? ":ngpus=" + gpus : "")
        + profile.text(Key.CONSTRAINT).map(resource -> ":" + resource).orElse("");
  }

  /** A profile's time is in Slurm's form, where a bare number is minutes, or after days hours. */
  private static String wallTime(String time) {
    int dash = time.indexOf('-');
    long[] parts =
        Arrays.stream(time.substring(dash + 1).split(":", -1)).mapToLong(Long::parseLong).toArray();
    long seconds =
        dash < 0 ? 0 : Duration.ofDays(Long.parseLong(time.substring(0, dash))).toSeconds();
    long unit = dash < 0 && parts.length < 3 ? 60 : 3600;
    for (long part : parts) {
      seconds += part * unit;
      unit /= 60;
    }
    return String.format(
        Locale.ROOT, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }

  /** Both read a directive themselves, and know double quotes and backslashes but no variables. */
  private String quote(String word) {
    if (word.contains("\n") || word.contains("\r")) {
      throw new IllegalArgumentException(
          "a word of %s holds a line break, which no directive can; remove it"
              .formatted(moreArguments));
    }
    return word.matches("[^\\s\"'\\\\#]+")
        ? word
        : '"' + word.replaceAll("[\"\\\\]", "\\\\$0") + '"';
  }
}
