package gcl.launch.flags;

import gcl.internal.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The flags that mean the same in every command. */
public final class CommonFlags {
  /** The number of ranks. A command that takes it lists it, with its own default. */
  public static final Flag RANKS =
      Flag.of("ranks", "N", "how many ranks to run, unless a launcher has started them")
          .withLetter('n');

  /** Where results go as JSON. A command that takes it lists it among its own flags. */
  public static final Flag JSON = Flag.of("json", "FILE", "also write the results to FILE as JSON");

  public static final Flag OPTIONS =
      Flag.of("options", "NAME|FILE", "the profile, or none")
          .withDefault("GCL_OPTIONS, or options/Options if it exists");
  public static final Flag DRY_RUN =
      Flag.of("dry-run", "print the command that would start the ranks, and stop");
  public static final Flag HELP = Flag.of("help", "print this help").withLetter('h');
  public static final Flag VERSION = Flag.of("version", "print the version");

  private CommonFlags() {}

  /** Returns the flags that every command takes: one for each setting, and a few more. */
  public static List<Flag> all() {
    var flags = new ArrayList<Flag>();
    for (Setting<?> setting : Setting.ALL) {
      if (!setting.equals(Setting.RANKS)) {
        flags.add(flag(setting));
      }
    }
    flags.addAll(List.of(OPTIONS, DRY_RUN, HELP, VERSION));
    return flags;
  }

  /** Returns a command's own flags, and then {@link #all}. */
  public static List<Flag> after(List<Flag> own) {
    return Stream.concat(own.stream(), all().stream()).toList();
  }

  /** Returns the flags of settings among {@code arguments}, as words for another {@code gcl}. */
  public static List<String> settingsIn(Arguments arguments) {
    return Setting.ALL.stream()
        .map(CommonFlags::flag)
        .flatMap(flag -> arguments.text(flag).map(value -> flag + "=" + value).stream())
        .toList();
  }

  /** Returns the flag of a setting. */
  public static Flag flag(Setting<?> setting) {
    return switch (setting.name()) {
      case "ranks" -> RANKS;
      case "transport" -> choice(setting, "how ranks reach each other", "MPI under a launcher");
      case "timeout" -> flag(setting, "SECONDS|never", "how long a wait may see no progress");
      case "warn-after" -> flag(setting, "SECONDS|never", "when a wait says whom it waits for");
      case "checking" -> flag(setting, "on|off", "look for a solver's mistakes, slowly");
      case "summary" -> flag(setting, "on|off", "print where the time went, at the end");
      case "trace" -> flag(setting, "FILE|on|off", "write a trace of all ranks, for Perfetto");
      case "route" -> choice(setting, "the route of every halo exchange", "by rule or tuning");
      case "shared-memory" -> flag(setting, "on|off", "shared memory for halos and windows");
      case "aggregators" -> flag(setting, "N", "the ranks of each host that read and write files");
      case "background-copy" -> flag(setting, "auto|on|off", "a thread for windows' large copies");
      case "cores-per-rank" ->
          flag(setting, "N|auto", "the cores that each rank gets, for its stencils");
      case "mpi-library" -> flag(setting, "FILE", "the MPI library; auto is the launcher's own");
      case "device" ->
          choice(
              setting,
              "where the fields lie",
              "the CPU, or any device for a program that opens one");
      case "device-index" -> flag(setting, "N|auto", "which of its host's devices a rank takes");
      case "mode" ->
          choice(
              setting,
              "who drives an exchange",
              "async on an accelerated grid and else sync, until it is tuned");
      case "gpu-aware-mpi" -> flag(setting, "auto|on|off", "whether MPI takes CUDA addresses");
      default -> flag(setting, "VALUE", setting.expected());
    };
  }

  private static Flag choice(Setting<?> setting, String purpose, String auto) {
    return flag(setting, "NAME", purpose + ": " + setting.expected() + "; auto is " + auto);
  }

  private static Flag flag(Setting<?> setting, String placeholder, String help) {
    return Flag.of(setting.name(), placeholder, help).withDefault(setting.fallback());
  }
}
