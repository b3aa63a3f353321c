package gcl.launch.start;

import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.settings.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How jobs start on one machine: turns its profile into launches.
 *
 * @param profile with what the environment overrules in it
 * @param prefersMpi whether the profile's own file names a launcher, so that it is the default
 * @param inherited the environment of this process
 * @param settings those in force
 * @param inAllocation whether Slurm, or the scheduler of our batch script, has granted the nodes by
 *     the time that a job starts
 */
public record Site(
    Profile profile,
    boolean prefersMpi,
    Map<String, String> inherited,
    Settings settings,
    boolean inAllocation) {

  /** A guess that errs towards small heaps, for a job whose hosts we do not know. */
  private static final int MOST_RANKS_ON_A_HOST = 128;

  /** Fields lie outside the heaps, so the heaps together get only half of the host. */
  private static final int HUNDREDTHS_OF_A_PERCENT = 5000;

  private static final String MCA_PREFIX = "OMPI_MCA_";

  /** Keeps a heap under 32 GiB, as Java's own default does and its ahead-of-time cache needs. */
  private static final String HEAP_LIMIT = "-XX:+UseCompressedOops";

  /** Returns the site of a profile in {@code environment}. */
  public static Site of(Profile profile, Map<String, String> environment, Settings settings) {
    Profile inForce = profile.overruledBy(environment);
    boolean prefersMpi = namesLauncher(profile) && namesLauncher(inForce);
    return new Site(
        inForce, prefersMpi, environment, settings, environment.containsKey("SLURM_JOB_ID"));
  }

  /** Returns this site as a batch script sees it: the scheduler has chosen the hosts. */
  public Site inBatchJob(Profile changed) {
    return new Site(
        changed.without(Key.HOSTFILE), prefersMpi, inherited, settings, /* inAllocation= */ true);
  }

  /** Returns the cores that each rank is to get, if that is set. */
  public OptionalInt coresPerRank() {
    return settings.get(Setting.CORES_PER_RANK);
  }

  /**
   * Throws unless the host has the cores that so many ranks on threads are to get. Those are not
   * bound, so ranks of one core may share it.
   */
  public void requireCoresForThreads(int ranks) {
    if (coresPerRank().orElse(1) == 1) {
      return;
    }
    RankPlacement.requireCores(
        this,
        ranks,
        inAllocation
            ? profile.count(Key.CORES_PER_HOST).orElse(Integer.MAX_VALUE)
            : Runtime.getRuntime().availableProcessors());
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
    var choice = new LauncherChoice(this);
    RankPlacement placement = choice.placement();
    placement.requireRoomFor(ranks);
    choice.requireSameFamily();
    Launcher launcher = choice.launcher();
    int onHost = Math.min(ranks, placement.mostPerHost().orElse(MOST_RANKS_ON_A_HOST));
    return new Launch(
        profile.words(Key.MODULES),
        Map.of(),
        Optional.of(launcher),
        ranks,
        profile.words(Key.WRAPPER),
        withJvmOptions(process, shareOfHost(onHost, launcher.kind())));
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
    profile.count(Key.GPUS_PER_HOST).stream()
        .filter(count -> count > 0)
        .forEach(count -> flags.add("--gres=gpu:" + count));
    return flags;
  }

  /** Returns whether a scheduler has chosen the hosts. */
  boolean isScheduled() {
    return inAllocation
        || Stream.of("PBS_JOBID", "LSB_JOBID", "PE_HOSTFILE").anyMatch(inherited::containsKey);
  }

  /** Returns the launcher's arguments that the profile spells out. */
  List<String> launcherWords() {
    return Stream.concat(
            profile.words(Key.LAUNCHER).stream().skip(1), profile.words(Key.LAUNCHER_ARGS).stream())
        .toList();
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
    String typed =
        String.join(" ", profiles) + inherited.getOrDefault(Key.JAVA_FLAGS.variable(), "");
    if (typed.contains("MaxRAMPercentage")
        || flags.stream().anyMatch(flag -> flag.matches("-(Xmx|XX:MaxHeapSize=).*"))) {
      flags.remove(HEAP_LIMIT); // the user has sized the heap
    }
    Path home = profile.text(Key.JDK).map(Path::of).orElse(process.home());
    return new JavaProcess(home, List.copyOf(flags), process.arguments());
  }

  /**
   * Returns the flags that size the JVMs that share a host. By itself each would take a quarter of
   * the memory and a collector thread for every core. {@code bin/gcl} does the same sums under a
   * user's own launcher.
   */
  private List<String> shareOfHost(int ranksOnHost, LauncherKind kind) {
    int ofHost =
        profile.count(Key.CORES_PER_HOST).orElse(Runtime.getRuntime().availableProcessors());
    boolean getsOneCore = kind.allocatesCores() || inAllocation;
    int cores = coresPerRank().orElse(getsOneCore ? 1 : Math.max(1, ofHost / ranksOnHost));
    String collector = "-XX:ParallelGCThreads=" + cores;
    if (ranksOnHost < 2) {
      return coresPerRank().isPresent() ? List.of(collector) : List.of();
    }
    int share = Math.max(1, HUNDREDTHS_OF_A_PERCENT / ranksOnHost);
    return List.of(
        String.format(Locale.ROOT, "-XX:MaxRAMPercentage=%d.%02d", share / 100, share % 100),
        HEAP_LIMIT,
        collector);
  }

  static boolean namesLauncher(Profile profile) {
    List<String> words = profile.words(Key.LAUNCHER);
    return !words.isEmpty() && !words.getFirst().equalsIgnoreCase("none");
  }
}
