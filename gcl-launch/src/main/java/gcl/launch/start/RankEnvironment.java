package gcl.launch.start;

import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
import gcl.internal.settings.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A profile's variables and MCA parameters, less what the environment overrules.
 *
 * @param inherited the environment of this process
 */
record RankEnvironment(Profile profile, Map<String, String> inherited) {
  static final String MCA_PREFIX = "OMPI_MCA_";

  /** Returns the variables. A search path gets the profile's folders in front of its own. */
  Map<String, String> variables() {
    var variables = new LinkedHashMap<String, String>();
    profile.environment().forEach((name, value) -> variables.put(name, merged(name, value.text())));
    return variables;
  }

  /** Reads {@code NAME=value}, {@code NAME value} and {@code --mca NAME value} alike. */
  Map<String, String> mcaParameters() {
    var parameters = new LinkedHashMap<String, String>();
    var words = new ArrayList<>(profile.words(Key.MCA));
    words.removeAll(List.of("--mca", "-mca", "="));
    while (!words.isEmpty()) {
      String[] parts = words.removeFirst().split("=", 2);
      boolean lacksValue = parts.length == 1 && (words.isEmpty() || words.getFirst().contains("="));
      if (lacksValue || !parts[0].matches("\\w+")) {
        throw new IllegalArgumentException(
            "%s: MCA has \"%s\" where a parameter and its value belong; write MCA += NAME=value"
                .formatted(profile.get(Key.MCA).map(Value::origin).orElseThrow(), parts[0]));
      }
      String value = parts.length == 2 ? parts[1] : words.removeFirst();
      parameters.put(parts[0], inherited.getOrDefault(MCA_PREFIX + parts[0], value));
    }
    return parameters;
  }

  /** Returns the variables, and the MCA parameters as variables too. */
  Map<String, String> all() {
    Map<String, String> all = variables();
    mcaParameters().forEach((name, value) -> all.put(MCA_PREFIX + name, value));
    return all;
  }

  private String merged(String name, String value) {
    String own = inherited.getOrDefault(name, "");
    if (name.endsWith("PATH")) { // an empty entry would stand for the current folder
      return Arrays.stream((value + ":" + own).split(":"))
          .filter(folder -> !folder.isEmpty())
          .distinct()
          .collect(Collectors.joining(":"));
    }
    return own.isEmpty() ? value : own;
  }
}
