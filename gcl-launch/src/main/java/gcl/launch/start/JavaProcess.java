package gcl.launch.start;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One JVM that runs {@code gcl}.
 *
 * @param home the JDK
 * @param flags the JVM's, the module path among them
 * @param arguments all that follows {@code gcl}
 */
public record JavaProcess(Path home, List<String> flags, List<String> arguments) {
  private static final String MAIN = "gcl.launch/gcl.launch.Main";

  /** Returns a process with this one's JDK and JVM flags. */
  public static JavaProcess likeThis(List<String> arguments) {
    List<String> flags =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(flag -> !flag.startsWith("-Djdk.module.main=")) // how the JVM records --module
            .toList();
    return new JavaProcess(Path.of(System.getProperty("java.home")), flags, arguments);
  }

  /** Returns this process with one more system property. */
  public JavaProcess withProperty(String name, String value) {
    var more = new ArrayList<>(flags);
    more.add("-D" + name + "=" + value);
    return new JavaProcess(home, List.copyOf(more), arguments);
  }

  /** Returns the command that starts it. */
  public ShellCommand command() {
    var words = new ArrayList<String>();
    words.add(home.resolve("bin", "java").toString());
    words.addAll(flags);
    words.addAll(List.of("--module", MAIN));
    words.addAll(arguments);
    return new ShellCommand(Map.of(), List.copyOf(words));
  }
}
