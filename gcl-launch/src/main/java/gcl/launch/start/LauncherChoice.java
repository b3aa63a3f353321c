package gcl.launch.start;

import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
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
  private final Site site;
  private final Profile profile;

  LauncherChoice(Site site) {
    this.site = site;
    this.profile = site.profile();
  }

  Launcher launcher() {
    List<String> named =
        Site.namesLauncher(profile) ? profile.words(Key.LAUNCHER) : List.of("mpirun");
    String program = program(named.getFirst());
    LauncherKind kind = statedKind().orElseGet(() -> LauncherKind.of(program, searchPath()));
    var arguments = new ArrayList<>(new RankPlacement(profile).arguments(kind));
    switch (kind) {
      case OPENMPI -> arguments.addAll(forOpenMpi());
      case SLURM -> arguments.addAll(forSlurm());
      case ALPS -> arguments.add("-b"); // or it copies java to the hosts, without its JDK
      case HYDRA, OTHER -> {}
    }
    arguments.addAll(named.subList(1, named.size()));
    arguments.addAll(profile.words(Key.LAUNCHER_ARGS));
    return new Launcher(program, List.copyOf(arguments), environment(kind));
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
      variables.keySet().removeAll(site.inherited().keySet()); // the user's own choice stands
    }
    variables.putAll(kind == LauncherKind.OPENMPI ? site.variables() : site.variablesWithMca());
    return Map.copyOf(variables);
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
