package gcl.internal.settings;

import gcl.grid.DeviceMode;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The settings in force: the first of flag, system property, environment, profile and default. */
public final class Settings {
  /** No setting but the defaults. */
  public static final Settings DEFAULTS =
      new Settings(
          Setting.ALL.stream().collect(Collectors.toMap(Setting::name, Settings::fallback)));

  private static final String ORIGIN = ".origin";

  private record Entry(Object value, String text, String origin, boolean isSet) {}

  private final Map<String, Entry> entries;

  private Settings(Map<String, Entry> entries) {
    this.entries = entries;
  }

  /** Reads this process's properties, environment and profile, and refuses an invalid value. */
  public static Settings load() {
    return load(Profile.load());
  }

  /** Is like {@link #load()}, with a profile that has been read already. */
  public static Settings load(Profile profile) {
    Settings settings = DEFAULTS;
    for (Setting<?> setting : Setting.ALL) {
      settings =
          settings
              .with(setting, System.getenv(setting.variable()), setting.variable())
              .with(setting, System.getProperty(setting.property()), originOf(setting.property()));
    }
    if (!settings.isSet(Setting.MODE)) {
      settings = settings.withModeOfScripts(System.getenv());
    }
    for (Setting<?> setting : Setting.ALL) {
      Optional<Value> value = profile.get(setting);
      if (value.isPresent() && !settings.isSet(setting)) {
        settings = settings.with(setting, value.get().text(), value.get().origin());
      }
    }
    return settings;
  }

  /**
   * Makes a flag's value a system property, where a program that calls {@code World.run} finds it.
   * Messages go on naming {@code origin}.
   */
  public static void publish(String property, String text, String origin) {
    System.setProperty(property, text);
    System.setProperty(property + ORIGIN, origin);
  }

  static String originOf(String property) {
    return System.getProperty(property + ORIGIN, "-D" + property);
  }

  /** Returns these settings with one replaced, or as they are if {@code text} is null or blank. */
  public Settings with(Setting<?> setting, @Nullable String text, String origin) {
    if (text == null || text.isBlank()) {
      return this;
    }
    var changed = new HashMap<>(entries);
    changed.put(setting.name(), new Entry(setting.parse(text, origin), text, origin, true));
    return new Settings(changed);
  }

  /** Returns the value in force. */
  @SuppressWarnings("unchecked") // each entry holds what its own setting has parsed
  public <T> T get(Setting<T> setting) {
    return (T) entry(setting).value();
  }

  /** Returns whether host fields may go through shared memory, which the mode mpi forbids. */
  public boolean sharesMemory() {
    return get(Setting.SHARED_MEMORY)
        && get(Setting.MODE).orElse(DeviceMode.SYNC) != DeviceMode.MPI;
  }

  /** Returns the value in force as it was written. */
  public String text(Setting<?> setting) {
    return entry(setting).text();
  }

  /** Returns whether anybody has set this, even to its default. */
  public boolean isSet(Setting<?> setting) {
    return entry(setting).isSet();
  }

  /** Returns where the value in force came from: a flag, a variable, or a file and line. */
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
    return Objects.requireNonNull(entries.get(setting.name()));
  }

  private static Entry fallback(Setting<?> setting) {
    return new Entry(
        setting.parse(setting.fallback(), "the default"), setting.fallback(), "the default", false);
  }
}
