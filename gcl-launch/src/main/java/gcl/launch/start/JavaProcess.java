package gcl.launch.start;

import gcl.internal.settings.Profile;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One JVM that runs {@code gcl}.
 *
 * @param home the JDK
 * @param flags the JVM's, the module path among them; of two that disagree, the later counts
 * @param arguments all that follows {@code gcl}
 */
public record JavaProcess(Path home, List<String> flags, List<String> arguments) {
  private static final String MAIN = "gcl.launch/gcl.launch.Main";

  /** Returns a process with this one's JDK, JVM flags and profile. */
  public static JavaProcess likeThis(List<String> arguments) {
    List<String> flags =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(flag -> !flag.startsWith("-Djdk.module.main=")) // how the JVM records --module
            .toList();
    var process = new JavaProcess(Path.of(System.getProperty("java.home")), flags, arguments);
    String profile = System.getProperty(Profile.PROPERTY);
    return profile == null ? process : process.withProperty(Profile.PROPERTY, profile);
  }

  /** Returns this process with a system property set. */
  public JavaProcess withProperty(String name, String value) {
    String start = "-D" + name + "=";
    var changed = new ArrayList<>(flags);
    changed.removeIf(flag -> flag.startsWith(start));
    changed.add(start + value);
    return new JavaProcess(home, List.copyOf(changed), arguments);
  }

  /** Returns this process with other words after {@code gcl}. */
  public JavaProcess withArguments(List<String> words) {
    return new JavaProcess(home, flags, List.copyOf(words));
  }

  /** Returns the command that starts it. */
  public ShellCommand command() {
    return ShellCommand.of(java().toString())
        .followedBy(flags)
        .followedBy(List.of("--module", MAIN))
        .followedBy(arguments);
  }

  Path java() {
    return home.resolve("bin", "java");
  }
}
