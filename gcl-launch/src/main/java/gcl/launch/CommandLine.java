package gcl.launch;

import gcl.internal.settings.Profile;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.settings.Value;
import gcl.launch.command.Command;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.flags.FlagParser;
import java.util.List;
import java.util.Optional;

/** The words after {@code gcl}: a command, and the arguments that were typed for it. */
public record CommandLine(Commands commands, Command command, Arguments arguments) {
  /** Reads {@code words}, which start with the name of one of {@code commands}. */
  public static CommandLine parse(Commands commands, List<String> words) {
    Command command = commands.select(words);
    List<String> rest = words.subList(Commands.wordsOf(command).size(), words.size());
    return new CommandLine(commands, command, parser(command).parse(rest));
  }

  /** Returns the help or the version, if that is what the line asks for. */
  public Optional<String> answer() {
    if (arguments.has(CommonFlags.HELP)) {
      return Optional.of(Help.of(command));
    }
    return arguments.has(CommonFlags.VERSION) ? Optional.of(Help.version()) : Optional.empty();
  }

  /** Reads the profile, adds its default flags, and puts the flags of settings in force. */
  public Invocation invocation() {
    if (command.operands().isEmpty() && !arguments.operands().isEmpty()) {
      throw new IllegalArgumentException(
          "\"%s\" is neither a flag nor a flag's value; leave it out, or see gcl %s --help"
              .formatted(arguments.operands().getFirst(), command.name()));
    }
    Optional<String> name = arguments.text(CommonFlags.OPTIONS);
    if (name.isPresent()) {
      Settings.publish(Profile.PROPERTY, name.get(), CommonFlags.OPTIONS.toString());
    }
    Profile profile = Profile.load();
    profile.defaultFlags().forEach(commands::requireKnown);
    publish(arguments, "");
    requireDeviceHeeded();
    Value defaults = profile.defaultFlags().get(command.name());
    Arguments all = defaults == null ? arguments : arguments.after(defaults(defaults));
    return new Invocation(Commands.wordsOf(command), all, profile);
  }

  /** A profile's device is for those commands that can use one, but a flag is for this command. */
  private void requireDeviceHeeded() {
    Flag flag = CommonFlags.flag(Setting.DEVICE);
    String device = Setting.DEVICE.parse(arguments.text(flag).orElse("auto"), flag.toString());
    if (!command.heedsDevice() && !List.of("auto", "cpu").contains(device)) {
      throw new IllegalArgumentException(
          "%s runs on the CPU alone; leave out %s=%s".formatted(command.name(), flag, device));
    }
  }

  /** Default flags belong to the profile, so unlike typed ones they lose to the environment. */
  private Arguments defaults(Value value) {
    try {
      Arguments defaults = parser(command).parse(value.words());
      if (!defaults.operands().isEmpty()) {
        throw new IllegalArgumentException(
            "\"%s\" is no flag; leave it out".formatted(defaults.operands().getFirst()));
      }
      Settings stronger = Settings.load(Profile.NONE);
      for (Setting<?> setting : Setting.ALL) {
        boolean heeded = !setting.equals(Setting.RANKS) || command.heedsRanksSetting();
        defaults =
            heeded && stronger.isSet(setting)
                ? defaults.without(CommonFlags.flag(setting))
                : defaults;
      }
      publish(defaults, " in " + value.origin());
      return defaults;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(value.origin() + ": " + e.getMessage(), e);
    }
  }

  private static void publish(Arguments arguments, String place) {
    for (Setting<?> setting : Setting.ALL) {
      Flag flag = CommonFlags.flag(setting);
      Optional<String> text = arguments.text(flag);
      if (text.isPresent()) {
        setting.parse(text.get(), flag.toString());
        Settings.publish(setting.property(), text.get(), flag + place);
      }
    }
  }

  private static FlagParser parser(Command command) {
    return new FlagParser(CommonFlags.after(command.flags()));
  }
}
