package gcl.internal.settings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The families of MPI libraries, as far as the names of their files tell. */
public enum MpiFamily {
  OPEN_MPI("libmpi.so.40"),

  /** MPICH and its offspring. Cray names its library after a compiler, as in libmpi_gnu_123. */
  MPICH("libmpi.so.12", "libmpich.so.12", "libmpi_cray.so.12"),

  /** The standard ABI, and the bare links that only developers install. */
  UNKNOWN("libmpi_abi.so.1", "libmpi.so", "libmpich.so");

  private static final String OF_CRAY = "libmpi_(cray|gnu|intel|nvidia|aocc|amd)\\w*";
  private static final Pattern LIBRARY =
      Pattern.compile(".*/(libmpi|libmpich|libmpi_abi|" + OF_CRAY + ")\\.so[.\\d]*");

  @SuppressWarnings("ImmutableEnumChecker") // List.of makes it so
  private final List<String> usualNames;

  MpiFamily(String... usualNames) {
    this.usualNames = List.of(usualNames);
  }

  /** Returns the family of a library's file, or of the one that it links to. */
  public static MpiFamily of(Path library) {
    try {
      return named(library.toRealPath());
    } catch (IOException _) {
      return named(library); // the system's loader is to find it, or it lies on other hosts
    }
  }

  /** Returns whether a text ends with the path of an MPI library. */
  public static boolean isLibrary(String text) {
    return LIBRARY.matcher(text).matches();
  }

  /** Returns where an MPI that is installed in a folder may have its library. */
  public static List<Path> foldersUnder(Path root) {
    return Stream.of("lib", "lib64", "lib/release").map(root::resolve).toList();
  }

  /** Returns the libraries in a folder, family by family. */
  public static List<Path> librariesIn(Path folder, List<MpiFamily> families) {
    return families.stream().flatMap(family -> family.librariesIn(folder)).distinct().toList();
  }

  private Stream<Path> librariesIn(Path folder) {
    Stream<Path> usual = usualNames.stream().map(folder::resolve).filter(Files::exists);
    return this == MPICH ? Stream.concat(usual, craysIn(folder).stream()) : usual;
  }

  /** Returns the names under which the system's loader may know the library. */
  public List<String> usualNames() {
    return usualNames;
  }

  private static List<Path> craysIn(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> nameOf(file).matches(OF_CRAY + "\\.so\\.12")).sorted().toList();
    } catch (IOException _) {
      return List.of();
    }
  }

  private static MpiFamily named(Path library) {
    String name = nameOf(library);
    if (name.matches("libmpi\\.so\\.40[.\\d]*")) {
      return OPEN_MPI;
    }
    return name.matches("libmpi\\.so\\.12[.\\d]*|(libmpich|" + OF_CRAY + ")\\.so[.\\d]*")
        ? MPICH
        : UNKNOWN;
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }
}
