package gcl.settings;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings in force. A system property beats the environment, which beats the default. */
public final class Settings {
  /** No setting but the defaults. */
  public static final Settings DEFAULTS = new Settings(Map.of());

  private record Entry(String text, String origin) {}

  private final Map<String, Entry> entries;

  private Settings(Map<String, Entry> entries) {
    this.entries = entries;
  }

  /** Reads this process's system properties and environment, and refuses an invalid value. */
  public static Settings load() {
    Settings settings = DEFAULTS;
    for (Setting<?> setting : Setting.ALL) {
      settings =
          settings
              .with(setting, System.getenv(setting.variable()), setting.variable())
              .with(setting, System.getProperty(setting.property()), "-D" + setting.property());
    }
    boolean chosen = settings.entries.containsKey(Setting.MODE.name());
    return chosen ? settings : settings.withModeOfScripts(System.getenv());
  }

  /** Returns these settings with one replaced, or as they are if {@code text} is null or blank. */
  public Settings with(Setting<?> setting, @Nullable String text, String origin) {
    if (text == null || text.isBlank()) {
      return this;
    }
    setting.parse(text, origin);
    var changed = new HashMap<>(entries);
    changed.put(setting.name(), new Entry(text, origin));
    return new Settings(changed);
  }

  /** Returns the value in force. */
  public <T> T get(Setting<T> setting) {
    Entry entry = entry(setting);
    return setting.parse(entry.text(), entry.origin());
  }

  /** Returns whether host fields may go through shared memory, which the mode mpi forbids. */
  public boolean sharesMemory() {
    return get(Setting.SHARED_MEMORY) && !get(Setting.MODE).equals("mpi");
  }

  /** Returns where the value in force came from, such as {@code GCL_ROUTE}. */
  public String origin(Setting<?> setting) {
    return entry(setting).origin();
  }

  /** Takes the mode from the variables that the scripts of CoMD's GPU studies set. */
  Settings withModeOfScripts(Map<String, String> environment) {
    List<String> variables = List.of("COMM_USE_COMM", "COMM_USE_ASYNC", "COMM_USE_GPU_COMM");
    if (Collections.disjoint(variables, environment.keySet())) {
      return this;
    }
    List<String> values = variables.stream().map(v -> environment.getOrDefault(v, "0")).toList();
    String mode =
        switch (String.join(" ", values)) {
          case "0 0 0" -> "mpi";
          case "1 0 0" -> "sync";
          case "1 1 0" -> "async";
          case "1 1 1" -> "gpu";
          default ->
              throw new IllegalArgumentException(
                  "%s are %s; set them to 0 0 0 (mpi), 1 0 0 (sync), 1 1 0 (async) or 1 1 1 (gpu)"
                      .formatted(variables, values));
        };
    return with(Setting.MODE, mode, "COMM_USE_*");
  }

  private Entry entry(Setting<?> setting) {
    return entries.getOrDefault(setting.name(), new Entry(setting.fallback(), "the default"));
  }
}
