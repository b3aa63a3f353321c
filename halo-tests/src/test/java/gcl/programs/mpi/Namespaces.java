package gcl.programs.mpi;

import gcl.programs.Gcl;
import java.util.List;
import java.util.stream.Stream;

/** Linux namespaces, in which a test may mount and make networks without touching the system's. */
final class Namespaces {
  private Namespaces() {}

  static void assumeAllowed() {
    Gcl.assumeInstalled("unshare");
    Gcl.Outcome trial = unshare(List.of("--net", "true")).run();
    Mpi.assume(trial.status() == 0, "this user may not make namespaces: " + trial.err());
  }

  /** Prepares a command, given in two parts, that has mounts of its own. */
  static Gcl inOwn(List<String> start, List<String> rest) {
    return unshare(Stream.concat(start.stream(), rest.stream()).toList());
  }

  private static Gcl unshare(List<String> words) {
    List<String> unshare =
        System.getProperty("user.name").equals("root")
            ? List.of("unshare", "--mount")
            : List.of("unshare", "--mount", "--user", "--map-root-user");
    return Gcl.process(Stream.concat(unshare.stream(), words.stream()).toArray(String[]::new));
  }
}
