package gcl.launch.doctor;

import gcl.grid.Device;
import gcl.internal.job.Start;
import gcl.internal.os.Bytes;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.launch.start.LauncherKind;
import gcl.launch.start.SearchPath;
import gcl.stencil.internal.cpu.VectorApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Looks for what jobs need. Each answer is one line, and for what is missing it has the remedy. */
final class Machine {
  private static final String MISSING = "missing: ";

  /** A container gets 64 MiB unless it asks, which a few large exchanges fill. */
  private static final long LITTLE_SHARED_MEMORY = 256 << 20;

  private Machine() {}

  static String jdk() {
    return "%s (%s), %d processors"
        .formatted(
            Runtime.version(),
            System.getProperty("java.home"),
            Runtime.getRuntime().availableProcessors());
  }

  static String vectors(int bits) {
    return bits > 0
        ? bits + " bits, for stencils"
        : MISSING
            + "stencils run as scalar code without the Vector API; put "
            + VectorApi.FLAG
            + " in GCL_JAVA_FLAGS";
  }

  static String mpi(Settings settings) {
    Optional<String> named =
        Optional.of(settings.get(Setting.MPI_LIBRARY)).filter(file -> !file.equals("auto"));
    return orMissing(() -> Start.describeMpi(named));
  }

  static String javaBindings() {
    return ModuleLayer.boot().findModule("gcl.ompi").isPresent()
        ? "built, for --transport=ompi-java"
        : MISSING + "only --transport=ompi-java needs them; gcl-ompi/build-mpi-jar makes them";
  }

  static String launcher(String program) {
    return SearchPath.find(program)
        .map(file -> file + " (" + LauncherKind.of(program) + ")")
        .orElse(MISSING + whereToGet(program));
  }

  static String program(String program) {
    return SearchPath.find(program).map(Path::toString).orElse(MISSING + whereToGet(program));
  }

  static String devices(String api) {
    return orMissing(() -> String.join("; ", Device.list(api)));
  }

  static String sharedMemory(Path folder) {
    String remedy = "mount a larger tmpfs there, or give the container --shm-size=2g";
    try {
      long free = Files.getFileStore(folder).getUsableSpace();
      String room = Bytes.format(free) + " free in " + folder;
      return free < LITTLE_SHARED_MEMORY ? "only " + room + "; " + remedy : room;
    } catch (IOException _) {
      return MISSING + "without " + folder + " a host's ranks send messages; " + remedy;
    }
  }

  static String hugePages(Path control) {
    try {
      String modes = Files.readString(control);
      for (String mode : List.of("always", "madvise")) {
        if (modes.contains("[" + mode + "]")) {
          return "on (" + mode + ")";
        }
      }
      return MISSING + "large fields are slower without; as root, write madvise to " + control;
    } catch (IOException _) {
      return MISSING + "large fields are slower without; they need Linux's transparent huge pages";
    }
  }

  private static String whereToGet(String program) {
    return switch (program) {
      case "mpirun", "mpiexec" -> "install openmpi-bin or mpich, or load your site's MPI module";
      case "srun", "sbatch" -> "only Slurm clusters need it; it is on their login nodes";
      case "qsub" -> "only PBS clusters need it; it is on their login nodes";
      case "aprun" -> "only Crays with ALPS need it; it is on their login nodes";
      default -> "install it, load its module, or correct the profile";
    };
  }

  private static String orMissing(Supplier<String> search) {
    try {
      return search.get();
    } catch (IllegalArgumentException e) {
      return MISSING + String.valueOf(e.getMessage()).replaceAll("\\s*\n\\s*", " ");
    }
  }
}
