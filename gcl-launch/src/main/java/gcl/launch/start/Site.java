package gcl.launch.start;

import gcl.settings.Key;
import gcl.settings.Profile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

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

  /** A guess that errs towards small heaps, for a job whose nodes we do not know. */
  private static final int MOST_RANKS_ON_A_NODE = 128;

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

  /** Returns the variables that every rank gets from the profile. */
  public Map<String, String> variables() {
    return rankEnvironment().variables();
  }

  /** Returns the launch of one process with no launcher. */
  public Launch alone(JavaProcess process) {
    return new Launch(
        profile.words(Key.MODULES),
        rankEnvironment().all(),
        Optional.empty(),
        1,
        profile.words(Key.WRAPPER),
        shaped(process, List.of()));
  }

  /** Returns the launch of an MPI job. */
  public Launch launch(int ranks, JavaProcess process) {
    var placement = new Placement(profile);
    placement.requireRoomFor(ranks);
    int onNode = Math.min(ranks, placement.mostPerNode().orElse(MOST_RANKS_ON_A_NODE));
    int cores =
        profile.count(Key.CORES_PER_NODE).orElse(Runtime.getRuntime().availableProcessors());
    return new Launch(
        profile.words(Key.MODULES),
        Map.of(),
        Optional.of(launcher()),
        ranks,
        profile.words(Key.WRAPPER),
        shaped(process, FairShare.flags(onNode, cores)));
  }

  /** Returns the launcher, which need not be installed here. */
  public Launcher launcher() {
    List<String> named = namesLauncher(profile) ? profile.words(Key.LAUNCHER) : List.of("mpirun");
    String program = program(named.getFirst());
    LauncherKind kind = statedKind().orElseGet(() -> LauncherKind.of(program, searchPath()));
    var arguments = new ArrayList<>(new Placement(profile).arguments(kind));
    switch (kind) {
      case OPENMPI -> arguments.addAll(forOpenMpi());
      case SLURM -> arguments.addAll(forSlurm());
      case ALPS -> arguments.add("-b"); // or it copies java to the nodes, without its JDK
      case HYDRA, OTHER -> {}
    }
    arguments.addAll(named.subList(1, named.size()));
    arguments.addAll(profile.words(Key.LAUNCHER_ARGS));
    return new Launcher(program, List.copyOf(arguments), environment(kind));
  }

  /** Returns the flags that ask Slurm for nodes, which {@code srun} and {@code sbatch} share. */
  public List<String> allocationFlags() {
    var flags = new ArrayList<String>();
    profile.text(Key.PARTITION).ifPresent(name -> flags.add("--partition=" + name));
    profile.text(Key.ACCOUNT).ifPresent(name -> flags.add("--account=" + name));
    profile.text(Key.TIME).ifPresent(time -> flags.add("--time=" + time));
    profile.text(Key.CONSTRAINT).ifPresent(name -> flags.add("--constraint=" + name));
    profile.text(Key.GPUS_PER_NODE).ifPresent(count -> flags.add("--gres=gpu:" + count));
    return flags;
  }

  /**
   * Lets Open MPI start more ranks than there are cores, as threads and MPICH do. Variables serve
   * better than its flags, which other launchers would refuse.
   */
  static Map<String, String> permissions(boolean root) {
    var variables = new HashMap<String, String>();
    variables.put("OMPI_MCA_rmaps_base_oversubscribe", "1"); // Open MPI 4
    variables.put("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"); // Open MPI 5
    if (root) {
      variables.put("OMPI_ALLOW_RUN_AS_ROOT", "1");
      variables.put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    }
    return variables;
  }

  private Map<String, String> environment(LauncherKind kind) {
    var variables = new HashMap<String, String>();
    if (kind == LauncherKind.OPENMPI || kind == LauncherKind.OTHER) {
      variables.putAll(permissions(System.getProperty("user.name").equals("root")));
      variables.keySet().removeAll(inherited.keySet()); // the user's own choice stands
    }
    variables.putAll(kind == LauncherKind.OPENMPI ? variables() : rankEnvironment().all());
    return Map.copyOf(variables);
  }

  /** Open MPI alone carries no variable to another host unless it is named. */
  private List<String> forOpenMpi() {
    var words = new ArrayList<String>();
    rankEnvironment().mcaParameters().forEach((k, v) -> words.addAll(List.of("--mca", k, v)));
    var names = new LinkedHashSet<>(variables().keySet());
    if (profile.get(Key.MODULES).isPresent()) {
      names.addAll(List.of("PATH", "LD_LIBRARY_PATH"));
    }
    names.forEach(name -> words.addAll(List.of("-x", name)));
    return words;
  }

  private List<String> forSlurm() {
    var words = new ArrayList<>(List.of("--export=ALL", "--kill-on-bad-exit=1"));
    words.addAll(inAllocation ? List.of() : allocationFlags());
    return words;
  }

  /** Looks under MPI_ROOT, then on the profile's PATH, then for Debian's name of a stated kind. */
  private String program(String typed) {
    if (typed.contains("/")) {
      return typed;
    }
    String name =
        typed.matches("(?i)(mpi|s|ap)run|mpiexec") ? typed.toLowerCase(Locale.ROOT) : typed;
    String folders = profile.text(Key.MPI_ROOT).map(root -> root + "/bin:").orElse("");
    String path = folders + searchPath();
    String debians = name + statedKind().map(LauncherKind::debianSuffix).orElse("");
    boolean wrongKind = statedKind().filter(k -> k != LauncherKind.of(name, path)).isPresent();
    String chosen = wrongKind && SearchPath.find(debians, path).isPresent() ? debians : name;
    Optional<Path> file = SearchPath.find(chosen, path);
    Optional<Path> usual = SearchPath.find(chosen, inherited.getOrDefault("PATH", ""));
    return file.isEmpty() || file.equals(usual) ? chosen : file.get().toString();
  }

  private String searchPath() {
    return variables().getOrDefault("PATH", inherited.getOrDefault("PATH", ""));
  }

  /** The profile's kind does not describe another launcher that the environment names. */
  private Optional<LauncherKind> statedKind() {
    boolean replaced = isInherited(Key.LAUNCHER) && !isInherited(Key.LAUNCHER_KIND);
    return profile
        .text(Key.LAUNCHER_KIND)
        .filter(_ -> !replaced)
        .map(kind -> LauncherKind.valueOf(kind.toUpperCase(Locale.ROOT)));
  }

  private boolean isInherited(Key key) {
    return !inherited.getOrDefault(key.variable(), "").isBlank();
  }

  /** Of the JVM's flags, GCL_JAVA_FLAGS beats the profile's, which beat the fair share. */
  private JavaProcess shaped(JavaProcess process, List<String> share) {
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

  private RankEnvironment rankEnvironment() {
    return new RankEnvironment(profile, inherited);
  }

  private static boolean namesLauncher(Profile profile) {
    List<String> words = profile.words(Key.LAUNCHER);
    return !words.isEmpty() && !words.getFirst().equalsIgnoreCase("none");
  }
}
