package gcl.launch.start;

import gcl.internal.settings.MpiFamily;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** The families of launchers, each of which has flags of its own. */
public enum LauncherKind {
  OPENMPI,
  HYDRA,
  INTEL,
  SLURM,
  ALPS,
  PALS,
  OTHER;

  /** Recognises a launcher without running it: by its name, its link's end, or its neighbours. */
  public static LauncherKind of(String program) {
    return of(program, SearchPath.inherited());
  }

  static LauncherKind of(String program, String path) {
    String name = String.valueOf(Path.of(program).getFileName());
    Optional<Path> file = SearchPath.find(program, path).map(LauncherKind::real);
    String names = name + " " + file.map(Path::getFileName).map(Path::toString).orElse("");
    if (name.equals("srun")) {
      return SLURM;
    } else if (name.equals("aprun")) {
      return ALPS;
    } else if (file.filter(found -> found.toString().contains("/pals/")).isPresent()) {
      return PALS;
    } else if (file.filter(found -> Files.exists(found.resolveSibling("hydra_bstrap_proxy")))
            .isPresent()
        && name.matches("mpirun|mpiexec(\\.hydra)?")) {
      return INTEL;
    } else if (names.matches(".*(openmpi|orterun|prte).*")) {
      return OPENMPI;
    } else if (names.matches(".*(hydra|mpich).*")) {
      return HYDRA;
    } else if (!name.equals("mpirun") && !name.equals("mpiexec")) {
      return OTHER;
    } else if (file.isEmpty()) {
      return name.equals("mpirun") ? OPENMPI : HYDRA;
    } else if (Files.exists(file.get().resolveSibling("ompi_info"))) {
      return OPENMPI;
    }
    return Files.exists(file.get().resolveSibling("mpiexec.hydra")) ? HYDRA : OTHER;
  }

  /** Returns the family of the libraries whose ranks it starts. Slurm starts those of any. */
  MpiFamily family() {
    return switch (this) {
      case OPENMPI -> MpiFamily.OPEN_MPI;
      case HYDRA, INTEL -> MpiFamily.MPICH;
      case SLURM, ALPS, PALS, OTHER -> MpiFamily.UNKNOWN;
    };
  }

  /** Returns whether it runs on a scheduler's hosts, and gives a rank one core unless told. */
  boolean allocatesCores() {
    return this == SLURM || this == ALPS || this == PALS;
  }

  /** Returns what Debian appends to {@code mpirun}, so that two MPIs can be installed at once. */
  String debianSuffix() {
    return this == HYDRA ? ".mpich" : "." + this;
  }

  /** Returns the name that a profile uses. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException _) {
      return file;
    }
  }
}
