package gcl.internal.settings;

import gcl.grid.DeviceMode;
import gcl.halo.Route;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One thing that a user can set. An empty value stands for {@code auto}, unless it says otherwise.
 *
 * @param name lower case, with hyphens
 * @param fallback the text in force when nobody sets it
 * @param expected what a valid text is, for error messages
 * @param parser throws {@link IllegalArgumentException} for an invalid text
 */
public record Setting<T>(
    String name, String fallback, String expected, Function<String, T> parser) {

  private static final List<String> ON = List.of("on", "true", "yes", "1");
  private static final List<String> OFF = List.of("off", "false", "no", "0");

  /** The seconds in each unit that may follow a number. */
  private static final Map<String, Integer> UNITS = Map.of("s", 1, "m", 60, "h", 3600, "d", 86_400);

  /** How many ranks a job on threads has when the program does not say. */
  public static final Setting<Integer> RANKS =
      new Setting<>(
          "ranks",
          Integer.toString(Runtime.getRuntime().availableProcessors()),
          "a whole number of at least 1",
          Setting::positive);

  /**
   * How many cores a rank is bound to and runs its stencils on; empty to leave the binding to the
   * launcher, and use its share of the host's cores.
   */
  public static final Setting<OptionalInt> CORES_PER_RANK =
      new Setting<>(
          "cores-per-rank",
          "auto",
          "auto or a whole number of at least 1",
          text -> autoOrAtLeast(1, text));

  /** How ranks reach each other; {@code auto} is MPI under a launcher and threads elsewhere. */
  public static final Setting<String> TRANSPORT =
      choice("transport", "auto", "threads", "mpi", "ompi-java");

  /** The duration that {@code never} stands for: 292 years, the most that nanoseconds count. */
  public static final Duration NEVER = Duration.ofNanos(Long.MAX_VALUE);

  /**
   * How long a wait may see no progress before it fails. An hour spares a rank that is merely slow,
   * and still ends a job with a frozen host. A deadlock is found without it.
   */
  public static final Setting<Duration> TIMEOUT = duration("timeout", "3600");

  /** How long a wait may see no progress before it says whom it waits for. */
  public static final Setting<Duration> WARN_AFTER = duration("warn-after", "60");

  /** Whether the library looks for a solver's mistakes, at a cost in speed. */
  public static final Setting<Boolean> CHECKING = onOrOff("checking", "off");

  /** Whether a job ends with a summary of where its time went. */
  public static final Setting<Boolean> SUMMARY = onOrOff("summary", "off");

  /** The file that gets a trace of all ranks; empty for none. */
  public static final Setting<Optional<Path>> TRACE =
      new Setting<>("trace", "off", "on, off or the path of a file", Setting::fileOrOff);

  /** The route that every halo exchange takes; {@code auto} leaves it to the rule. */
  public static final Setting<Optional<Route>> ROUTE = autoOr("route", Route.class);

  /** Whether the ranks of one host reach each other's halos and windows through shared memory. */
  public static final Setting<Boolean> SHARED_MEMORY = onOrOff("shared-memory", "on");

  /** Whether a window's large non-blocking copies get a thread; {@code auto} if a core is free. */
  public static final Setting<Optional<Boolean>> BACKGROUND_COPY = autoOnOrOff("background-copy");

  /** How many ranks of each host read and write a file for the rest; empty for the default. */
  public static final Setting<OptionalInt> AGGREGATORS =
      new Setting<>(
          "aggregators",
          "auto",
          "auto or a whole number of at least 1",
          text -> autoOrAtLeast(1, text));

  /** The file of the MPI library; {@code auto} finds the one that belongs to the launcher. */
  public static final Setting<String> MPI_LIBRARY =
      new Setting<>("mpi-library", "auto", "the path of an MPI library", text -> text);

  /** Where fields lie; {@code auto} is the CPU, or any device for a program that opens one. */
  public static final Setting<String> DEVICE =
      choice("device", "auto", "cpu", "opencl", "cuda", "gpu");

  /** Which of its host's devices a rank takes; empty to go by its rank within the host. */
  public static final Setting<OptionalInt> DEVICE_INDEX =
      new Setting<>(
          "device-index", "auto", "auto or a whole number from 0", text -> autoOrAtLeast(0, text));

  /** Who drives an exchange; empty to leave that to the library. */
  public static final Setting<Optional<DeviceMode>> MODE = autoOr("mode", DeviceMode.class);

  /** Whether MPI is handed a device's addresses; {@code auto} asks it and the environment. */
  public static final Setting<Optional<Boolean>> GPU_AWARE_MPI = autoOnOrOff("gpu-aware-mpi");

  /** Every setting. */
  public static final List<Setting<?>> ALL =
      List.of(
          RANKS,
          CORES_PER_RANK,
          TRANSPORT,
          TIMEOUT,
          WARN_AFTER,
          CHECKING,
          SUMMARY,
          TRACE,
          ROUTE,
          SHARED_MEMORY,
          BACKGROUND_COPY,
          AGGREGATORS,
          MPI_LIBRARY,
          DEVICE,
          DEVICE_INDEX,
          MODE,
          GPU_AWARE_MPI);

  /** Returns the system property that sets this, such as {@code gcl.shared-memory}. */
  public String property() {
    return "gcl." + name;
  }

  /** Returns the environment variable that sets this, such as {@code GCL_SHARED_MEMORY}. */
  public String variable() {
    return "GCL_" + key();
  }

  /** Returns the key that sets this in a profile, such as {@code SHARED_MEMORY}. */
  public String key() {
    return name.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  /** Reads {@code text}, and blames {@code origin} if it is invalid. */
  public T parse(String text, String origin) {
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s is \"%s\"; set it to %s".formatted(origin, text, expected), e);
    }
  }

  private static Setting<String> choice(String name, String... words) {
    List<String> choices = List.of(words);
    return new Setting<>(
        name,
        choices.getFirst(),
        "one of " + String.join(", ", choices),
        text -> {
          String word = text.toLowerCase(Locale.ROOT);
          require(choices.contains(word));
          return word;
        });
  }

  private static <E extends Enum<E>> Setting<Optional<E>> autoOr(String name, Class<E> type) {
    List<E> values = List.of(type.getEnumConstants());
    String[] words =
        Stream.concat(Stream.of("auto"), values.stream().map(Enum::toString))
            .toArray(String[]::new);
    return choice(name, words)
        .map(word -> values.stream().filter(value -> value.toString().equals(word)).findAny());
  }

  private static Setting<Optional<Boolean>> autoOnOrOff(String name) {
    return new Setting<>(
        name,
        "auto",
        "one of auto, on, off",
        text -> text.equalsIgnoreCase("auto") ? Optional.empty() : Optional.of(isOn(text)));
  }

  private <U> Setting<U> map(Function<T, U> meaning) {
    return new Setting<>(name, fallback, expected, parser.andThen(meaning));
  }

  private static Setting<Boolean> onOrOff(String name, String fallback) {
    return new Setting<>(name, fallback, "on or off", Setting::isOn);
  }

  private static Setting<Duration> duration(String name, String fallback) {
    return new Setting<>(name, fallback, "a number of seconds above 0, or never", Setting::seconds);
  }

  private static Optional<Path> fileOrOff(String text) {
    String word = text.toLowerCase(Locale.ROOT);
    return OFF.contains(word)
        ? Optional.empty()
        : Optional.of(Path.of(ON.contains(word) ? "trace.json" : text));
  }

  private static int positive(String text) {
    int value = Integer.parseInt(text);
    require(value > 0);
    return value;
  }

  private static OptionalInt autoOrAtLeast(int least, String text) {
    if (text.equalsIgnoreCase("auto")) {
      return OptionalInt.empty();
    }
    int value = Integer.parseInt(text);
    require(value >= least);
    return OptionalInt.of(value);
  }

  private static Duration seconds(String text) {
    if (text.equalsIgnoreCase("never")) {
      return NEVER;
    }
    // Java alone would take 1d for the double 1, and so a day for a second.
    require(!text.isEmpty());
    Integer unit = UNITS.get(text.substring(text.length() - 1).toLowerCase(Locale.ROOT));
    double seconds =
        unit == null
            ? Double.parseDouble(text)
            : unit * Double.parseDouble(text.substring(0, text.length() - 1));
    require(seconds > 0);
    return Duration.ofNanos((long) Math.ceil(seconds * 1e9)); // the cast stops at NEVER
  }

  private static boolean isOn(String text) {
    String word = text.toLowerCase(Locale.ROOT);
    boolean on = ON.contains(word);
    require(on || OFF.contains(word));
    return on;
  }

  private static void require(boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException();
    }
  }
}
