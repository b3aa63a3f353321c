package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.grid.Device;
import gcl.grid.DeviceMode;
import gcl.internal.settings.Spelling;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.JsonFile;
import gcl.programs.DeviceChoice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code gcl check}: proves an installation before a long job relies on it. */
public final class CheckCommand extends AbstractCommand {

  private static final int FIRST_SEED = 1;

  private static final Flag RANKS = CommonFlags.RANKS.withDefault(3);
  private static final Flag CASES =
      Flag.of("cases", "N", "random cases of each check").withDefault(25);
  private static final Flag SEED =
      Flag.of("seed", "N", "where the random cases come from")
          .withDefault(FIRST_SEED + ", or any for a soak");
  private static final Flag ONLY =
      Flag.of("only", "NAME", "run just the checks whose names start with NAME");
  private static final Flag FOLDER =
      Flag.of(
              "folder",
              "DIR",
              "the folder for the temporary files of the checks; all ranks must see it")
          .withDefault("the current folder");
  private static final Flag SOAK =
      Flag.of(
          "soak",
          "SECONDS",
          "run random exchanges for SECONDS instead of the checks; by default on 4 MPI ranks, or on more threads than cores");
  private static final Flag STEPS =
      Flag.of("steps", "N", "the most steps in a round of the soak").withDefault(250);
  private static final Flag NEED_GPU =
      Flag.of("need-gpu", "refuse the CPU, also as a device of OpenCL");

  private final Supplier<List<Check>> checks;
  private final Consumer<HaloFixture> beforeEnd;

  /** Creates the command. */
  public CheckCommand() {
    this(() -> Checks.ALL, _ -> {}); // every start of gcl creates it, and the checks load slowly
  }

  /** Lets a test bring its own checks, or inject a fault between the soak's begins and ends. */
  CheckCommand(Supplier<List<Check>> checks, Consumer<HaloFixture> beforeEnd) {
    super(
        "check",
        "runs the conformance checks on this installation",
        RANKS,
        CASES,
        SEED,
        ONLY,
        FOLDER,
        SOAK,
        STEPS,
        NEED_GPU,
        CommonFlags.JSON);
    this.checks = checks;
    this.beforeEnd = beforeEnd;
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    DeviceChoice device =
        arguments.has(NEED_GPU) ? DeviceChoice.read().onGpu() : DeviceChoice.read();
    if (arguments.has(SOAK)) {
      return soak(invocation, device);
    }
    if (arguments.has(STEPS)) {
      throw new IllegalArgumentException("%s is for a soak; add %s=SECONDS".formatted(STEPS, SOAK));
    }
    Path folder = arguments.path(FOLDER).orElse(Path.of(""));
    if (arguments.has(FOLDER) && !(Files.isDirectory(folder) && Files.isWritable(folder))) {
      throw new IllegalArgumentException(
          "%s is no writable folder; name one with %s".formatted(folder.toAbsolutePath(), FOLDER));
    }
    var suite =
        new Suite(
            chosen(offered(device), arguments.text(ONLY).orElse("")),
            arguments.integer(SEED, 0).orElse(FIRST_SEED),
            arguments.count(CASES),
            folder,
            Optional.empty());
    Optional<JsonFile> json = JsonFile.of(arguments);
    return invocation.onRanks(
        invocation.ranks(RANKS),
        world -> run(world, device.onDevice() ? runnable(world, suite, device) : suite, json));
  }

  private ExitStatus soak(Invocation invocation, DeviceChoice device) {
    Arguments arguments = invocation.arguments();
    for (Flag flag : List.of(ONLY, CASES, FOLDER)) {
      if (arguments.has(flag)) {
        throw new IllegalArgumentException(
            "%s draws its own cases until its time is up; leave out %s".formatted(SOAK, flag));
      }
    }
    var soak =
        new Soak(
            arguments.integer(SOAK, 0).orElseThrow(),
            arguments.count(STEPS, SoakRound.FEWEST_STEPS),
            arguments.integer(SEED, 0),
            device,
            beforeEnd,
            JsonFile.of(arguments));
    int ranks = invocation.onThreads() ? Soak.oversubscribed() : Soak.FEWEST_RANKS;
    return invocation.onRanks(invocation.ranks().orElse(ranks), soak::run);
  }

  private List<Check> offered(DeviceChoice device) {
    if (!device.onDevice()) {
      return checks.get();
    }
    return Stream.concat(
            device.modes().stream().flatMap(mode -> DeviceChecks.of(device.kind(), mode).stream()),
            Stream.of(DeviceChecks.TUNING).filter(_ -> device.modes().size() > 1))
        .toList();
  }

  /** Names the device, and leaves out the modes that it refuses, with the reason. */
  private static Suite runnable(Communicator world, Suite suite, DeviceChoice choice) {
    List<Check> kept = new ArrayList<>(suite.checks());
    String description;
    try (Device device = Device.open(world, choice.kind())) {
      description = device + "; " + DeviceChecks.describeExchange(world, device);
      CheckReport.print(world, "The device is %s", description);
      for (DeviceMode mode : choice.modes()) {
        Optional<String> refusal = DeviceChoice.refusal(device, mode);
        if (refusal.isPresent()) {
          kept.removeIf(check -> check.name().startsWith(DeviceChecks.prefix(mode)));
          if (kept.isEmpty()) {
            throw new IllegalArgumentException(refusal.get());
          }
          CheckReport.print(world, "Not checked, since %s", refusal.get());
        }
      }
    }
    return new Suite(kept, suite.seed(), suite.cases(), suite.folder(), Optional.of(description));
  }

  private static ExitStatus run(Communicator world, Suite suite, Optional<JsonFile> json) {
    var report = new CheckReport(world, suite);
    report.begin();
    List<Suite.CheckResult> results = suite.run(world, report::add);
    report.end(results, json);
    return results.stream().allMatch(Suite.CheckResult::passed)
        ? ExitStatus.SUCCESS
        : ExitStatus.WRONG_RESULT;
  }

  private static List<Check> chosen(List<Check> checks, String start) {
    List<Check> chosen = checks.stream().filter(check -> check.name().startsWith(start)).toList();
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException(
          "%s is \"%s\", which starts no check's name; the nearest is %s"
              .formatted(
                  ONLY, start, Spelling.nearest(start, checks.stream().map(Check::name).toList())));
    }
    return chosen;
  }
}
