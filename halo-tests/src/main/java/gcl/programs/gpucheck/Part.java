package gcl.programs.gpucheck;

import gcl.grid.DeviceMode;
import gcl.launch.output.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One command of the check. Its flags overrule the user's.
 *
 * @param seconds its time limit; those of all parts add up to under eight minutes
 * @param optional whether a host may lack what it needs, so that a refusal is no failure
 * @param figures says how fast it was, given its results
 */
record Part(
    String name,
    int seconds,
    boolean optional,
    String command,
    String flags,
    Function<Json, String> figures) {
  /** It comes first, and is refused if there is no GPU. */
  static final Part ONE_RANK =
      check("one rank", 20, false, "-n 1 --only=device.sync.one-way --mode=sync");

  static final Part MD_ON_CPU = md("md on the CPU", "--device=cpu --device-index=auto --mode=sync");
  static final Part MD = md("md", "");

  /**
   * Returns the parts after {@link #ONE_RANK}: for all modes, or for the one that the user names.
   */
  static List<Part> rest(Optional<DeviceMode> named) {
    List<Part> parts = new ArrayList<>();
    for (DeviceMode mode : named.map(List::of).orElse(List.of(DeviceMode.values()))) {
      parts.add(
          check(
              "mode " + mode,
              45,
              mode == DeviceMode.GPU && named.isEmpty(),
              "-n 2 --mode=" + mode));
    }
    DeviceMode mode = named.orElse(DeviceMode.ASYNC);
    String random = "-n 2 --cases=8 --mode=%s --only=device.%1$s.random ".formatted(mode);
    parts.add(check("a device for each rank", 25, false, random + "--device-index=auto"));
    parts.add(check("two processes", 35, true, random + "--transport=mpi"));
    parts.add(check("OpenCL", 30, true, random + "--device=opencl"));
    parts.add(MD_ON_CPU);
    parts.add(MD);
    parts.add(new Part("bench halo", 140, false, "bench halo", "-n 2", Part::haloFigures));
    return parts;
  }

  /** Returns all that follows {@code gcl}, with the user's flags before its own. */
  List<String> words(List<String> usersFlags) {
    return Stream.of(
            List.of(command.split(" ", -1)), usersFlags, List.of(flags.strip().split(" +", -1)))
        .flatMap(List::stream)
        .toList();
  }

  private static Part check(String name, int seconds, boolean optional, String flags) {
    return new Part(name, seconds, optional, "check", "--need-gpu " + flags, _ -> "");
  }

  private static Part md(String name, String flags) {
    return new Part(
        name,
        20,
        false,
        "md",
        "--ranks=2 --nSteps=40 " + flags,
        results -> figure("%.3f us for each atom and step", results, "us_per_atom_step"));
  }

  private static String haloFigures(Json results) {
    return Stream.of("cosmo-x", "small")
        .map(name -> figure(name + " %.1f us", results, "workloads", name, "step_us"))
        .collect(Collectors.joining(", "));
  }

  private static String figure(String format, Json results, String... names) {
    return String.format(Locale.ROOT, format, results.number(names).orElse(Double.NaN));
  }
}
