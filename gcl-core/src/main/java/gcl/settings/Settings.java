package gcl.settings;

import java.util.HashMap;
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
    return settings;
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

  /** Returns where the value in force came from, such as {@code GCL_ROUTE}. */
  public String origin(Setting<?> setting) {
    return entry(setting).origin();
  }

  private Entry entry(Setting<?> setting) {
    return entries.getOrDefault(setting.name(), new Entry(setting.fallback(), "the default"));
  }
}
