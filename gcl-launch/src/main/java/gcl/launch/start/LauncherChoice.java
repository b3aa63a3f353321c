package gcl.launch.start;

import gcl.internal.settings.Key;
import gcl.internal.settings.MpiFamily;
import gcl.internal.settings.Profile;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the launcher that a site's profile means, and the arguments and variables that it needs.
 */
final class LauncherChoice {
  /** Variables serve better than Open MPI's flags, which other launchers would refuse. */
  private static final Map<String, String> OVERSUBSCRIBING =
      Map.of(
          "OMPI_MCA_rmaps_base_oversubscribe", "1", // Open MPI 4
          "PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"); // Open MPI 5

  private final Site site;
  private final Profile profile;
  private final String program;
  private final LauncherKind kind;
  private final RankPlacement placement;

  LauncherChoice(Site site) {
    this.site = site;
    this.profile = site.profile();
    program =
        program(Site.namesLauncher(profile) ? profile.words(Key.LAUNCHER).getFirst() : "mpirun");
    LauncherKind found = LauncherKind.of(program, searchPath());
    // Intel's launcher is a Hydra too, but takes other flags.
    kind =
        statedKind()
            .filter(stated -> stated != LauncherKind.HYDRA || found != LauncherKind.INTEL)
            .orElse(found);
    if (found == LauncherKind.SLURM && kind != found && kind != LauncherKind.OTHER) {
      throw new IllegalArgumentException(
          "%s: LAUNCHER_KIND is %s, but the launcher is srun; set it to slurm"
              .formatted(profile.get(Key.LAUNCHER_KIND).orElseThrow().origin(), kind));
    }
    placement = new RankPlacement(site, kind);
  }

  RankPlacement placement() {
    return placement;
  }

  Launcher launcher() {
    var flags = new PlacementFlags(profile, placement, kind, site.coresPerRank());
    var arguments = new ArrayList<>(flags.words);
    switch (kind) {
      case OPENMPI -> arguments.addAll(forOpenMpi());
      case SLURM -> arguments.addAll(forSlurm());
      // Or these two copy java to the hosts, without its JDK.
      case ALPS -> arguments.add("-b");
      case PALS -> arguments.add("--no-transfer");
      case HYDRA, INTEL, OTHER -> {}
    }
    arguments.addAll(site.launcherWords());
    boolean mayBeOpenMpi = kind == LauncherKind.OPENMPI || kind == LauncherKind.OTHER;
    var variables = new HashMap<>(flags.variables);
    variables.putAll(
        unlessInherited(asRoot(mayBeOpenMpi && System.getProperty("user.name").equals("root"))));
    variables.putAll(kind == LauncherKind.OPENMPI ? site.variables() : site.variablesWithMca());
    return new Launcher(
        program,
        kind,
        List.copyOf(arguments),
        Map.copyOf(variables),
        placement.ranksWithoutSharing(),
        unlessInherited(mayBeOpenMpi ? OVERSUBSCRIBING : Map.of()));
  }

  /** Throws if the settings name an MPI whose ranks would each take themselves for a whole job. */
  void requireSameFamily() {
    Settings settings = site.settings();
    boolean isJava = settings.get(Setting.TRANSPORT).equals("ompi-java");
    Setting<String> named = isJava ? Setting.TRANSPORT : Setting.MPI_LIBRARY;
    MpiFamily family = isJava ? MpiFamily.OPEN_MPI : MpiFamily.of(Path.of(settings.get(named)));
    if (family != kind.family()
        && family != MpiFamily.UNKNOWN
        && kind.family() != MpiFamily.UNKNOWN) {
      throw new IllegalArgumentException(
          "%s names %s, but %s is the launcher of another MPI; name that MPI's own launcher in %s or LAUNCHER"
              .formatted(settings.origin(named), settings.get(named), program, Launcher.VARIABLE));
    }
  }

  /** Returns what Open MPI needs to run as root, if that is the user. */
  static Map<String, String> asRoot(boolean root) {
    return root
        ? Map.of("OMPI_ALLOW_RUN_AS_ROOT", "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
        : Map.of();
  }

  /** The user's own choice stands. */
  private Map<String, String> unlessInherited(Map<String, String> variables) {
    var left = new HashMap<>(variables);
    left.keySet().removeAll(site.inherited().keySet());
    return Map.copyOf(left);
  }

  /** Open MPI alone carries no variable to another host unless it is named. */
  private List<String> forOpenMpi() {
    var words = new ArrayList<String>();
    site.mcaParameters().forEach((k, v) -> words.addAll(List.of("--mca", k, v)));
    var names = new LinkedHashSet<>(site.variables().keySet());
    if (profile.get(Key.MODULES).isPresent()) {
      names.addAll(List.of("PATH", "LD_LIBRARY_PATH"));
    }
    names.forEach(name -> words.addAll(List.of("-x", name)));
    return words;
  }

  private List<String> forSlurm() {
    var words = new ArrayList<>(List.of("--export=ALL", "--kill-on-bad-exit=1"));
    words.addAll(site.inAllocation() ? List.of() : site.allocationFlags());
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
    Optional<Path> usual = SearchPath.find(chosen, site.inherited().getOrDefault("PATH", ""));
    return file.isEmpty() || file.equals(usual) ? chosen : file.get().toString();
  }

  private String searchPath() {
    return site.variables().getOrDefault("PATH", site.inherited().getOrDefault("PATH", ""));
  }

  /** The profile's kind does not describe another launcher that the environment names. */
  private Optional<LauncherKind> statedKind() {
    boolean replaced = site.isInherited(Key.LAUNCHER) && !site.isInherited(Key.LAUNCHER_KIND);
    return profile
        .text(Key.LAUNCHER_KIND)
        .filter(_ -> !replaced)
        .map(kind -> LauncherKind.valueOf(kind.toUpperCase(Locale.ROOT)));
  }
}
