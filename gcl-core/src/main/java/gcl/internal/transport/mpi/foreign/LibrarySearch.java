package gcl.internal.transport.mpi.foreign;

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
  // The names with a version come first, as the bare ones are links that only developers install.
  private static final List<String> OPEN_MPI = List.of("libmpi.so.40");
  private static final List<String> MPICH =
      List.of("libmpi.so.12", "libmpich.so.12", "libmpi_cray.so.12");
  private static final List<String> OTHERS = List.of("libmpi_abi.so.1", "libmpi.so");

  private static final List<String> MPICH_VARIABLES =
      List.of("MPI_LOCALRANKID", "MV2_COMM_WORLD_RANK", "ALPS_APP_PE", "PALS_RANKID");
  private static final List<String> FOLDERS = List.of("lib", "lib64", "lib/release");
  private static final Pattern LAUNCHER =
      Pattern.compile("orterun|orted|prte|prted|prterun|hydra_.*proxy|mpispawn|mpiexec.*|mpirun.*");
  private static final Pattern LIBRARY =
      Pattern.compile(".*/lib(mpi|mpich|mpi_abi|mpi_cray|mpi_gnu\\w*|mpi_intel)\\.so[.\\d]*");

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
      return maps.filter(line -> LIBRARY.matcher(line).matches())
          .map(line -> line.substring(line.indexOf('/')))
          .findFirst();
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** Returns the files to try, best first. Bare names are left to the system's loader. */
  List<String> candidates() {
    List<String> names = names();
    List<String> candidates = new ArrayList<>();
    for (Path folder : folders()) {
      names.stream()
          .map(folder::resolve)
          .filter(Files::exists)
          .forEach(file -> candidates.add(file.toString()));
    }
    candidates.addAll(names);
    return candidates.stream().distinct().toList();
  }

  private List<String> names() {
    List<List<String>> families;
    if (environment.containsKey("OMPI_COMM_WORLD_RANK")) {
      families = List.of(OPEN_MPI, OTHERS);
    } else if (MPICH_VARIABLES.stream().anyMatch(environment::containsKey)) {
      families = List.of(MPICH, OTHERS);
    } else if (environment.containsKey("PMI_RANK")) {
      families = List.of(MPICH, OPEN_MPI, OTHERS);
    } else {
      families = List.of(OPEN_MPI, MPICH, OTHERS);
    }
    return families.stream().flatMap(List::stream).toList();
  }

  /** Under srun the launcher tells nothing, but a loaded module has set the two search paths. */
  private List<Path> folders() {
    Optional<Path> launcher =
        ancestors.stream()
            .filter(program -> LAUNCHER.matcher(String.valueOf(program.getFileName())).matches())
            .findFirst();
    List<Path> folders = new ArrayList<>();
    launcher.ifPresent(program -> folders.addAll(beside(program)));
    folders.addAll(searchPath("LD_LIBRARY_PATH"));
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
    return FOLDERS.stream().map(name -> program.resolveSibling("../" + name).normalize()).toList();
  }

  private List<Path> searchPath(String variable) {
    return Arrays.stream(environment.getOrDefault(variable, "").split(":"))
        .filter(folder -> !folder.isEmpty())
        .map(Path::of)
        .toList();
  }
}
