package gcl.launch.start;

import gcl.internal.os.Failure;
import gcl.internal.settings.Profile;
import java.util.List;
import java.util.Map;

/** What {@code gcl} and the processes that it launches have agreed on. */
public final class Launched {
  /** Marks the processes that we launch, so that they never launch more in their turn. */
  private static final String PROPERTY = "gcl.launched";

  /**
   * Tells them that {@code gcl} waits for the launcher. Open MPI carries only variables with this
   * prefix to other hosts unasked, and the other launchers carry all.
   */
  private static final String WATCHED = "OMPI_GCL_WATCHED";

  static final Map<String, String> WHILE_WATCHED = Map.of(WATCHED, "1");

  /** Stands for status 1 on the way through a launcher, which has that status when it fails. */
  static final int WRONG_RESULT_VIA_LAUNCHER = 100;

  /** Goes in front of an argument that a launcher might take for its own, or drop. */
  private static final String ESCAPE = "%";

  private static final String AT_RISK = "(?s)|:|--?\\w*mca|--?(am|tune|app)|%.*";

  private Launched() {}

  /** Returns whether {@code gcl} launched this process. */
  public static boolean isThisProcess() {
    return Boolean.getBoolean(PROPERTY);
  }

  /**
   * Returns {@code process} as one that we launch. It reads no profile, which may have changed by
   * the time that a batch job starts, and whose variables another host may lack.
   */
  public static JavaProcess mark(JavaProcess process) {
    return process
        .withProperty(Profile.PROPERTY, Profile.NO_NAME)
        .withProperty(PROPERTY, "true")
        .withArguments(process.arguments().stream().map(Launched::escape).toList());
  }

  /** Returns this process's arguments as the user typed them. */
  public static List<String> arguments(List<String> received) {
    return isThisProcess() ? received.stream().map(Launched::unescape).toList() : received;
  }

  /** Returns the code by which this process tells of {@code status}. */
  public static int codeToExitWith(int status) {
    return status == Failure.WRONG_RESULT && isThisProcess() && System.getenv(WATCHED) != null
        ? WRONG_RESULT_VIA_LAUNCHER
        : status;
  }

  static String escape(String word) {
    return word.matches(AT_RISK) ? ESCAPE + word : word;
  }

  static String unescape(String word) {
    return word.startsWith(ESCAPE) ? word.substring(ESCAPE.length()) : word;
  }
}
