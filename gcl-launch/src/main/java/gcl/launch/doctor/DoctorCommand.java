package gcl.launch.doctor;

import gcl.comm.Codec;
import gcl.internal.job.Start;
import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
import gcl.internal.settings.ProfileFolder;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.settings.Value;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.CommonFlags;
import gcl.launch.start.Launched;
import gcl.launch.start.Launcher;
import gcl.launch.start.Site;
import gcl.stencil.internal.cpu.VectorApi;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Shows what was found and what is in force. Given ranks, it also shows where each may run;
 * otherwise it starts no job and contacts no host.
 */
public final class DoctorCommand extends AbstractCommand {
  /** Creates the command. */
  public DoctorCommand() {
    super(
        "doctor",
        "shows what was found, what is set, and how to get what is missing",
        CommonFlags.RANKS.withDefault("none; with ranks, it shows the cores of each"));
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Launcher launcher = invocation.site().launcher(); // finds a host file's mistakes first
    boolean hasRanks = invocation.ranks().isPresent() || invocation.job().isPresent();
    boolean printsCommand =
        invocation.dryRun().isPresent()
            || (hasRanks && invocation.arguments().has(CommonFlags.DRY_RUN));
    boolean isFirst = invocation.job().map(job -> job.rank() == 0).orElse(true);
    if (isFirst && !printsCommand && !Launched.isThisProcess()) {
      report(invocation, launcher);
    }
    return hasRanks
        ? invocation.inProcesses(invocation.ranks().orElse(1), () -> reportRanks(invocation))
        : ExitStatus.SUCCESS;
  }

  /** Some launchers do not tell how many ranks they have started. */
  private static ExitStatus reportRanks(Invocation invocation) {
    int wanted = invocation.site().coresPerRank().orElse(1);
    Start.run(
        invocation.ranks(),
        comm -> {
          List<RankCores> all = comm.gather(0, RankCores.of(comm), Codec.ofRecord(RankCores.class));
          if (comm.rank() == 0) {
            System.out.println("\nRanks\n" + RankCores.report(all, wanted, invocation.onThreads()));
          }
        });
    return ExitStatus.SUCCESS;
  }

  private static void report(Invocation invocation, Launcher launcher) {
    machine(invocation.settings());
    profile(invocation, launcher);
    settings(invocation.settings());
    keys(invocation.site());
  }

  private static void machine(Settings settings) {
    System.out.println("This machine");
    row("JDK", Machine.jdk());
    row("vectors", Machine.vectors(VectorApi.bits()));
    row("MPI library", Machine.mpi(settings));
    row("Java bindings", Machine.javaBindings());
    row("mpirun", Machine.launcher("mpirun"));
    row("mpiexec", Machine.launcher("mpiexec"));
    List.of("srun", "sbatch", "qsub", "aprun")
        .forEach(program -> row(program, Machine.program(program)));
    row("OpenCL devices", Machine.devices("opencl"));
    row("CUDA devices", Machine.devices("cuda"));
    row("shared memory", Machine.sharedMemory(Path.of("/dev/shm")));
    row("huge pages", Machine.hugePages(Path.of("/sys/kernel/mm/transparent_hugepage/enabled")));
  }

  private static void profile(Invocation invocation, Launcher launcher) {
    ProfileFolder folder = ProfileFolder.installed();
    Profile profile = invocation.profile();
    System.out.println("\nProfile");
    row(
        "in force",
        profile.file().map(Path::toString).orElse("none; pick one with --options=NAME"));
    row("to pick from", String.join(", ", folder.names()) + " in " + folder.path());
    row(
        "ranks run",
        invocation.onThreads()
            ? "on threads"
            : "under " + (invocation.job().isPresent() ? "your own launcher" : launcher.program()));
    if (!invocation.onThreads() && invocation.job().isEmpty()) {
      row("launcher", Machine.launcher(launcher.program()));
    }
    if (profile.get(Key.MODULES).isPresent()) {
      row("modules", "not loaded for this report; gcl job doctor looks from inside a job");
    }
  }

  private static void settings(Settings settings) {
    System.out.println("\nSettings");
    for (Setting<?> setting : Setting.ALL) {
      row(setting.key(), settings.text(setting), settings.origin(setting));
    }
  }

  private static void keys(Site site) {
    Profile profile = site.profile();
    for (Key key : Key.values()) {
      profile.get(key).ifPresent(value -> row(key.name(), value.text(), value.origin()));
    }
    for (Map.Entry<String, Value> flags : profile.defaultFlags().entrySet()) {
      String key = "FLAGS_" + flags.getKey().toUpperCase(Locale.ROOT).replace(' ', '_');
      row(key, flags.getValue().text(), flags.getValue().origin());
    }
    Map<String, String> inForce = site.variables();
    for (Map.Entry<String, Value> variable : profile.environment().entrySet()) {
      String name = variable.getKey();
      String text = inForce.getOrDefault(name, "");
      boolean own = text.equals(site.inherited().get(name));
      row("export", name + "=" + text, own ? "the environment" : variable.getValue().origin());
    }
  }

  private static void row(String name, String value, String origin) {
    row(name, "%-20s from %s".formatted(value, origin));
  }

  private static void row(String name, String text) {
    System.out.printf("  %-16s %s%n", name, text);
  }
}
