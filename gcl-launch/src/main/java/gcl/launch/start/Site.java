package gcl.launch.start;

import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
import gcl.internal.settings.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How jobs start on one machine: turns its profile into launches.
 *
 * @param profile with what the environment overrules in it
 * @param prefersMpi whether the profile's own file names a launcher, so that it is the default
 * @param inherited the environment of this process
 * @param inAllocation whether Slurm has granted the nodes by the time that a job starts
 */
public record Site(
    Profile profile, boolean prefersMpi, Map<String, String> inherited, boolean inAllocation) {

  /** A guess that errs towards small heaps, for a job whose hosts we do not know. */
  private static final int MOST_RANKS_ON_A_HOST = 128;

  /** Fields lie outside the heaps, so the heaps together get only half of the host. */
  private static final int HUNDREDTHS_OF_A_PERCENT = 5000;

  private static final String MCA_PREFIX = "OMPI_MCA_";

  /** Returns the site of a profile in this process's environment. */
  public static Site of(Profile profile) {
    return of(profile, System.getenv());
  }

  /** Returns the site of a profile in {@code environment}. */
  public static Site of(Profile profile, Map<String, String> environment) {
    Profile inForce = profile.overruledBy(environment);
    boolean prefersMpi = namesLauncher(profile) && namesLauncher(inForce);
    return new Site(inForce, prefersMpi, environment, environment.containsKey("SLURM_JOB_ID"));
  }

  /** Returns this site as a batch script sees it: Slurm has chosen the hosts. */
  public Site inBatchJob(Profile changed) {
    return new Site(changed.without(Key.HOSTFILE), prefersMpi, inherited, /* inAllocation= */ true);
  }

  /** Returns whether the profile asks for something that only a new process can have. */
  public boolean shapesProcesses() {
    for (Key key : List.of(Key.MODULES, Key.WRAPPER, Key.JDK, Key.JAVA_FLAGS, Key.MCA)) {
      if (profile.get(key).isPresent()) {
        return true;
      }
    }
    return !profile.environment().isEmpty();
  }

  /**
   * Returns the variables that every rank gets from the profile. A search path gets the profile's
   * folders in front of its own; otherwise the environment wins.
   */
  public Map<String, String> variables() {
    var variables = new LinkedHashMap<String, String>();
    profile.environment().forEach((name, value) -> variables.put(name, merged(name, value.text())));
    return variables;
  }

  /** Returns the launch of one process with no launcher. */
  public Launch alone(JavaProcess process) {
    return new Launch(
        profile.words(Key.MODULES),
        variablesWithMca(),
        Optional.empty(),
        1,
        profile.words(Key.WRAPPER),
        withJvmOptions(process, List.of()));
  }

  /** Returns the launch of an MPI job. */
  public Launch launch(int ranks, JavaProcess process) {
    var placement = new RankPlacement(profile);
    placement.requireRoomFor(ranks);
    int onHost = Math.min(ranks, placement.mostPerHost().orElse(MOST_RANKS_ON_A_HOST));
    int cores =
        profile.count(Key.CORES_PER_HOST).orElse(Runtime.getRuntime().availableProcessors());
    return new Launch(
        profile.words(Key.MODULES),
        Map.of(),
        Optional.of(launcher()),
        ranks,
        profile.words(Key.WRAPPER),
        withJvmOptions(process, shareOfHost(onHost, cores)));
  }

  /** Returns the launcher, which need not be installed here. */
  public Launcher launcher() {
    return new LauncherChoice(this).launcher();
  }

  /** Returns the flags that ask Slurm for nodes, which {@code srun} and {@code sbatch} share. */
  public List<String> allocationFlags() {
    var flags = new ArrayList<String>();
    profile.text(Key.PARTITION).ifPresent(name -> flags.add("--partition=" + name));
    profile.text(Key.ACCOUNT).ifPresent(name -> flags.add("--account=" + name));
    profile.text(Key.TIME).ifPresent(time -> flags.add("--time=" + time));
    profile.text(Key.CONSTRAINT).ifPresent(name -> flags.add("--constraint=" + name));
    profile.text(Key.GPUS_PER_HOST).ifPresent(count -> flags.add("--gres=gpu:" + count));
    return flags;
  }

  boolean isInherited(Key key) {
    return !inherited.getOrDefault(key.variable(), "").isBlank();
  }

  /** Reads {@code NAME=value}, {@code NAME value} and {@code --mca NAME value} alike. */
  Map<String, String> mcaParameters() {
    var parameters = new LinkedHashMap<String, String>();
    var words = new ArrayList<>(profile.words(Key.MCA));
    words.removeAll(List.of("--mca", "-mca", "="));
    while (!words.isEmpty()) {
      String[] parts = words.removeFirst().split("=", 2);
      boolean lacksValue = parts.length == 1 && (words.isEmpty() || words.getFirst().contains("="));
      if (lacksValue || !parts[0].matches("\\w+")) {
        throw new IllegalArgumentException(
            "%s: MCA has \"%s\" where a parameter and its value belong; write MCA += NAME=value"
                .formatted(profile.get(Key.MCA).map(Value::origin).orElseThrow(), parts[0]));
      }
      String value = parts.length == 2 ? parts[1] : words.removeFirst();
      parameters.put(parts[0], inherited.getOrDefault(MCA_PREFIX + parts[0], value));
    }
    return parameters;
  }

  /** Returns the variables, and the MCA parameters as variables too. */
  Map<String, String> variablesWithMca() {
    Map<String, String> all = variables();
    mcaParameters().forEach((name, value) -> all.put(MCA_PREFIX + name, value));
    return all;
  }

  private String merged(String name, String value) {
    String own = inherited.getOrDefault(name, "");
    if (name.endsWith("PATH")) { // an empty entry would stand for the current folder
      return Arrays.stream((value + ":" + own).split(":"))
          .filter(folder -> !folder.isEmpty())
          .distinct()
          .collect(Collectors.joining(":"));
    }
    return own.isEmpty() ? value : own;
  }

  /** Of the JVM's flags, GCL_JAVA_FLAGS beats the profile's, which beat the fair share. */
  private JavaProcess withJvmOptions(JavaProcess process, List<String> share) {
    var flags = new ArrayList<>(share);
    flags.addAll(process.flags());
    List<String> profiles = profile.words(Key.JAVA_FLAGS);
    flags.addAll(profiles);
    if (!profiles.isEmpty() && isInherited(Key.JAVA_FLAGS)) {
      String own = inherited.getOrDefault(Key.JAVA_FLAGS.variable(), "");
      flags.addAll(List.of(own.strip().split("\\s+", -1)));
    }
    Path home = profile.text(Key.JDK).map(Path::of).orElse(process.home());
    return new JavaProcess(home, List.copyOf(flags), process.arguments());
  }

  /**
   * Returns the flags that size the JVMs that share a host. By itself each would take a quarter of
   * the memory and a collector thread for every core. {@code bin/gcl} does the same sums under a
   * user's own launcher.
   */
  private static List<String> shareOfHost(int ranksOnHost, int cores) {
    if (ranksOnHost < 2) {
      return List.of();
    }
    int share = Math.max(1, HUNDREDTHS_OF_A_PERCENT / ranksOnHost);
    return List.of(
        String.format(Locale.ROOT, "-XX:MaxRAMPercentage=%d.%02d", share / 100, share % 100),
        "-XX:ParallelGCThreads=" + Math.max(1, cores / ranksOnHost));
  }

  static boolean namesLauncher(Profile profile) {
    List<String> words = profile.words(Key.LAUNCHER);
    return !words.isEmpty() && !words.getFirst().equalsIgnoreCase("none");
  }
}
