package gcl.internal.settings;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells whose a name in a profile is: ours, a compiler's or a rank's environment's. */
final class KeyNames {
  /** Starts the key of a command's default flags, as in {@code FLAGS_BENCH_HALO}. */
  static final String FLAGS = "FLAGS_";

  static final List<String> OURS =
      Stream.concat(
              Arrays.stream(Key.values()).map(Key::name), Setting.ALL.stream().map(Setting::key))
          .toList();

  private static final Pattern COMPILER =
      Pattern.compile(
          "F77|F9[05]|FC|FTN|CC|CXX|CPP|NVCC|LD|AR|MPI(CC|CXX|F90|FC)|LIBS?|INC"
              + "|(C|CXX|CPP|F|FC|F90|LD|NVCC)_?(OPTS?|FLAGS)\\w*|BOOST\\w*|\\w+_(INC|INCLUDE)");

  private static final Pattern ENVIRONMENT =
      Pattern.compile("(MV2|MVP|MPICH|MPIR|I_MPI|OMPI|PRTE|PMIX|UCX|FI|OMP)_\\w+");

  private KeyNames() {}

  /** Returns one spelling for all those of a key of ours, and any other name as it is. */
  static String canonical(String name) {
    String upper = plain(name);
    if (upper.equals("JAVA_HOME")) {
      return Key.JDK.name();
    }
    return isOurs(upper) ? upper : name;
  }

  static boolean isOurs(String canonical) {
    return OURS.contains(canonical) || canonical.startsWith(FLAGS);
  }

  /** Returns whether the name is a key that takes several words. */
  static boolean isList(String canonical) {
    return canonical.startsWith(FLAGS)
        || Arrays.stream(Key.values())
            .filter(key -> key.form() == Key.Form.WORDS || key.form() == Key.Form.COMMAND)
            .anyMatch(key -> key.name().equals(canonical));
  }

  /** Returns whether the name gives away an Options file of the C++ CommTest. */
  static boolean isCompilers(String name) {
    return COMPILER.matcher(name.toUpperCase(Locale.ROOT)).matches();
  }

  /** Returns whether the name is a variable of MPI's or OpenMP's, exported or not. */
  static boolean isEnvironments(String name) {
    return ENVIRONMENT.matcher(name).matches();
  }

  /** Returns the key that {@code name} is probably a slip of. */
  static Optional<String> slipOf(String name) {
    return Optional.of(nearest(name)).filter(key -> Spelling.isSlipOf(plain(name), key));
  }

  static String nearest(String name) {
    return Spelling.nearest(plain(name), OURS);
  }

  private static String plain(String name) {
    String upper = name.toUpperCase(Locale.ROOT).replace('-', '_').replace('.', '_');
    return upper.startsWith("GCL_") ? upper.substring("GCL_".length()) : upper;
  }
}
