package gcl.internal.settings;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What differs between one machine and another: an {@code Options} file, read and checked.
 *
 * @param file the one that was picked
 * @param values by the names of their keys
 * @param ignored the names of the compilers' settings, which mean nothing here
 */
public record Profile(
    Optional<Path> file,
    Map<String, Value> values,
    Map<String, Value> exports,
    List<String> ignored) {
  /** The system property that picks a profile. */
  public static final String PROPERTY = "gcl.options";

  /** The environment variable that picks a profile. */
  public static final String VARIABLE = "GCL_OPTIONS";

  /** The name that picks no profile, whatever {@code options/Options} links to. */
  public static final String NO_NAME = "none";

  /** The profile that sets nothing. */
  public static final Profile NONE = new Profile(Optional.empty(), Map.of(), Map.of(), List.of());

  public Profile {
    values = Collections.unmodifiableMap(values);
    exports = Collections.unmodifiableMap(exports);
    ignored = List.copyOf(ignored);
  }

  /** Reads the profile that the property, the variable or the link picks, in that order. */
  public static Profile load() {
    String name = System.getProperty(PROPERTY, "").strip();
    boolean byProperty = !name.isEmpty();
    name = byProperty ? name : System.getenv().getOrDefault(VARIABLE, "").strip();
    if (name.equals(NO_NAME)) {
      return NONE;
    }
    ProfileFolder folder = ProfileFolder.installed();
    if (name.isEmpty()) {
      Optional<Path> link = folder.picked();
      return link.isEmpty() ? NONE : read(link.get(), "the profile", System.getenv());
    }
    String origin = byProperty ? Settings.originOf(PROPERTY) : VARIABLE;
    return read(folder.named(name, origin), origin, System.getenv());
  }

  /** Reads {@code file}, which {@code origin} names. Its variables may be {@code environment}'s. */
  public static Profile read(Path file, String origin, Map<String, String> environment) {
    return Interpreter.interpret(file, ProfileReader.read(file, origin, environment));
  }

  /** Returns this profile with each key that {@code environment} has a variable for replaced. */
  public Profile overruledBy(Map<String, String> environment) {
    Profile profile = this;
    for (Key key : Key.values()) {
      String text = environment.getOrDefault(key.variable(), "");
      // GCL_JAVA_FLAGS adds to the profile's flags, and is among this JVM's own already.
      if (!text.isBlank() && key != Key.JAVA_FLAGS) {
        profile = profile.with(key, text, key.variable());
      }
    }
    return profile;
  }

  public Profile with(Key key, String text, String origin) {
    boolean several = key.form() == Key.Form.WORDS || key == Key.WRAPPER;
    List<String> words =
        several ? Words.of(text, origin, _ -> Optional.empty()) : List.of(text.strip());
    var changed = new LinkedHashMap<>(values);
    changed.put(key.name(), key.check(new Value(words, origin)));
    return new Profile(file, changed, exports, ignored);
  }

  public Profile without(Key key) {
    var changed = new LinkedHashMap<>(values);
    changed.remove(key.name());
    return new Profile(file, changed, exports, ignored);
  }

  public Optional<Value> get(Key key) {
    return Optional.ofNullable(values.get(key.name()));
  }

  public Optional<String> text(Key key) {
    return get(key).map(Value::text);
  }

  /** Returns a key's words, of which one that is unset has none. */
  public List<String> words(Key key) {
    return get(key).map(Value::words).orElse(List.of());
  }

  /** Returns the value of a key that counts something. */
  public OptionalInt count(Key key) {
    return text(key).stream().mapToInt(Integer::parseInt).findFirst();
  }

  /** Returns the variables for every rank: those that are exported, and those of {@code ENV}. */
  public Map<String, Value> environment() {
    var all = new LinkedHashMap<>(exports);
    get(Key.ENV).map(Interpreter::definitions).ifPresent(all::putAll);
    return Collections.unmodifiableMap(all);
  }

  /** Returns the default flags of commands, by names such as {@code bench halo}. */
  public Map<String, Value> defaultFlags() {
    var flags = new LinkedHashMap<String, Value>();
    for (Map.Entry<String, Value> entry : values.entrySet()) {
      if (entry.getKey().startsWith(KeyNames.FLAGS)) {
        String command = entry.getKey().substring(KeyNames.FLAGS.length());
        flags.put(command.toLowerCase(Locale.ROOT).replace('_', ' '), entry.getValue());
      }
    }
    return Collections.unmodifiableMap(flags);
  }

  Optional<Value> get(Setting<?> setting) {
    Value value = values.get(setting.key());
    return value == null && setting.name().equals(Setting.MPI_LIBRARY.name())
        ? libraryUnderRoot()
        : Optional.ofNullable(value);
  }

  private Optional<Value> libraryUnderRoot() {
    Value root = values.get(Key.MPI_ROOT.name());
    if (root == null) {
      return Optional.empty();
    }
    return MpiFamily.foldersUnder(Path.of(root.text())).stream()
        .flatMap(folder -> MpiFamily.librariesIn(folder, List.of(MpiFamily.values())).stream())
        .findFirst()
        .map(library -> new Value(List.of(library.toString()), root.origin()));
  }
}
