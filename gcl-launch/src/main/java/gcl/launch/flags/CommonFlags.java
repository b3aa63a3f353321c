package gcl.launch.flags;

import gcl.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The flags that mean the same in every command. */
public final class CommonFlags {
  /** The number of ranks. A command that takes it lists it among its own flags. */
  public static final Flag RANKS =
      Flag.of("ranks", "N", "how many ranks to run; under a launcher, the job's size")
          .withLetter('n');

  /** Where results go as JSON. A command that takes it lists it among its own flags. */
  public static final Flag JSON = Flag.of("json", "FILE", "also write the results to FILE as JSON");

  public static final Flag OPTIONS =
      Flag.of(
          "options", "NAME|FILE", "the profile, or none (default options/Options, if it exists)");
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

  /** Returns the value, checked, that a command line gives the setting of this name. */
  public static Optional<String> setting(Arguments arguments, String name) {
    for (Setting<?> setting : Setting.ALL) {
      if (setting.name().equals(name)) {
        Flag flag = flag(setting);
        Optional<String> text = arguments.text(flag);
        text.ifPresent(value -> setting.parse(value, flag.toString()));
        return text;
      }
    }
    return Optional.empty();
  }

  /** Returns the flag of a setting. */
  public static Flag flag(Setting<?> setting) {
    return switch (setting.name()) {
      case "ranks" -> RANKS;
      case "transport" -> flag(setting, "NAME", "how ranks reach each other: ");
      case "timeout" -> flag(setting, "SECONDS", "how long a wait may see no progress: ");
      case "warn-after" -> flag(setting, "SECONDS", "when a wait says whom it waits for: ");
      case "checking" -> flag(setting, "on|off", "look for a solver's mistakes, slowly: ");
      case "summary" -> flag(setting, "on|off", "print where the time went, at the end: ");
      case "trace" -> flag(setting, "FILE", "a trace of all ranks, for Perfetto: ");
      case "route" -> flag(setting, "NAME", "the route of every halo exchange: ");
      case "shared-memory" -> flag(setting, "on|off", "shared memory for halos and windows: ");
      case "background-copy" -> flag(setting, "WHEN", "a thread for windows' large copies: ");
      case "device" -> flag(setting, "NAME", "where the fields lie: ");
      case "device-index" -> flag(setting, "N", "which of its host's devices a rank takes: ");
      case "mode" -> flag(setting, "NAME", "who drives an exchange: ");
      case "gpu-aware-mpi" -> flag(setting, "WHEN", "whether MPI takes CUDA addresses: ");
      case "mpi-library" -> flag(setting, "FILE", "");
      default -> flag(setting, "VALUE", "");
    };
  }

  private static Flag flag(Setting<?> setting, String placeholder, String purpose) {
    String fallback = setting.fallback().isEmpty() ? "" : " (default " + setting.fallback() + ")";
    return Flag.of(setting.name(), placeholder, purpose + setting.expected() + fallback);
  }
}
