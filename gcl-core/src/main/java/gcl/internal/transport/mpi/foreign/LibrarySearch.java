package gcl.internal.transport.mpi.foreign;

import static gcl.internal.settings.MpiFamily.MPICH;
import static gcl.internal.settings.MpiFamily.OPEN_MPI;
import static gcl.internal.settings.MpiFamily.UNKNOWN;

import gcl.internal.settings.MpiFamily;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where to look for the MPI library that belongs to the launcher. With another MPI's library each
 * process would take itself for a job of one rank.
 *
 * @param ancestors the programs of this process's parent, its parent and so on
 */
record LibrarySearch(Map<String, String> environment, List<Path> ancestors) {
  private static final List<String> MPICH_VARIABLES =
      List.of("MPI_LOCALRANKID", "MV2_COMM_WORLD_RANK", "ALPS_APP_PE", "PALS_RANKID");

  private static final Pattern LAUNCHER =
      Pattern.compile("orterun|orted|prte|prted|prterun|hydra_.*proxy|mpispawn|mpiexec.*|mpirun.*");

  static LibrarySearch ofThisProcess() {
    List<Path> ancestors =
        Stream.iterate(
                ProcessHandle.current().parent(),
                Optional::isPresent,
                process -> process.flatMap(ProcessHandle::parent))
            .flatMap(process -> process.flatMap(p -> p.info().command()).stream())
            .map(Path::of)
            .toList();
    return new LibrarySearch(System.getenv(), ancestors);
  }

  /** Returns the MPI library that a host program has loaded already. */
  static Optional<String> loaded() {
    try (Stream<String> maps =
        Files.lines(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)) {
      return maps.filter(MpiFamily::isLibrary)
          .map(line -> line.substring(line.indexOf('/')))
          .findFirst();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** Returns the files to try, best first. Bare names are left to the system's loader. */
  List<String> candidates() {
    List<MpiFamily> families = families();
    return Stream.concat(
            folders().stream()
                .flatMap(folder -> MpiFamily.librariesIn(folder, families).stream())
                .map(Path::toString),
            families.stream().flatMap(family -> family.usualNames().stream()))
        .distinct()
        .toList();
  }

  private List<MpiFamily> families() {
    if (environment.containsKey("OMPI_COMM_WORLD_RANK")) {
      return List.of(OPEN_MPI, UNKNOWN);
    } else if (MPICH_VARIABLES.stream().anyMatch(environment::containsKey)) {
      return List.of(MPICH, UNKNOWN);
    }
    return environment.containsKey("PMI_RANK")
        ? List.of(MPICH, OPEN_MPI, UNKNOWN)
        : List.of(OPEN_MPI, MPICH, UNKNOWN);
  }

  /**
   * Under srun the launcher tells nothing, but a loaded module has set the search paths. Cray's
   * modules have one of their own.
   */
  private List<Path> folders() {
    Optional<Path> launcher =
        ancestors.stream()
            .filter(program -> LAUNCHER.matcher(String.valueOf(program.getFileName())).matches())
            .findFirst();
    List<Path> folders = new ArrayList<>();
    launcher.ifPresent(program -> folders.addAll(beside(program)));
    folders.addAll(searchPath("LD_LIBRARY_PATH"));
    folders.addAll(searchPath("CRAY_LD_LIBRARY_PATH"));
    if (launcher.isEmpty()) {
      searchPath("PATH").stream()
          .map(folder -> folder.resolve("mpiexec"))
          .filter(Files::isExecutable)
          .findFirst()
          .ifPresent(program -> folders.addAll(beside(program)));
    }
    return folders;
  }

  private static List<Path> beside(Path program) {
    return MpiFamily.foldersUnder(program.resolveSibling("..").normalize());
  }

  private List<Path> searchPath(String variable) {
    return Arrays.stream(environment.getOrDefault(variable, "").split(":"))
        .filter(folder -> !folder.isEmpty())
        .map(Path::of)
        .toList();
  }
}
