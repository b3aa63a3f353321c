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
 * @param skipReasons words of the refusals that mean that the host lacks something; any other is a
 *     failure
 * @param summary what the table says of it if it passes, given its results
 */
record CheckPart(
    String name,
    int seconds,
    String command,
    String flags,
    List<String> skipReasons,
    Function<Json, String> summary) {
  private static final String ONE_RANK_FLAGS = "-n 1 --only=device.sync.kernel --mode=sync";
  private static final String NO_MODE_GPU = "the mode gpu cannot run here";

  /** It comes first, and is refused if there is no GPU. */
  static final CheckPart ONE_RANK = check("one rank", 20, ONE_RANK_FLAGS);

  static final String MD_ON_CPU = "md on the CPU";
  static final String MD = "md";

  /** Returns the parts: for all modes, or for the one that the user names. */
  static List<CheckPart> all(Optional<DeviceMode> named) {
    List<DeviceMode> modes = named.map(List::of).orElse(List.of(DeviceMode.values()));
    String[] modeExcuses = named.isEmpty() ? new String[] {NO_MODE_GPU} : new String[0];
    DeviceMode usual = named.orElse(DeviceMode.ASYNC);
    String random = only(usual, "random") + " --cases=8";
    String[] noOpenCl = {
      "there is no OpenCL driver", "OpenCL drivers find no device", "never means a CPU"
    };

    List<CheckPart> parts = new ArrayList<>(List.of(ONE_RANK));
    // If CUDA does not start, the other parts take OpenCL.
    parts.add(check("CUDA", 12, ONE_RANK_FLAGS + " --device=cuda", "there is no CUDA driver"));
    modes.forEach(mode -> parts.add(check("mode " + mode, 40, "-n 2 --mode=" + mode, modeExcuses)));
    parts.add(check("messages", 10, only(usual, "ring") + " --shared-memory=off"));
    parts.add(check("two devices", 15, random + " --device-index=auto"));
    if (named.isEmpty()) {
      parts.add(
          check(
              "two devices, gpu",
              10,
              only(DeviceMode.GPU, "stencil") + " --device-index=auto",
              NO_MODE_GPU));
      parts.add(check("tuning", 10, "-n 2 --only=device.tuning --device-index=auto"));
    }
    String[] noMpi = {"needs a launcher", "but the job has 1"};
    parts.add(check("two processes", 25, random + " --transport=mpi", noMpi));
    parts.add(
        check("two processes, graphs", 15, only(usual, "stencil") + " --transport=mpi", noMpi));
    parts.add(check("OpenCL, one rank", 15, ONE_RANK_FLAGS + " --device=opencl", noOpenCl));
    parts.add(check("OpenCL, two ranks", 20, random + " --device=opencl", noOpenCl));
    parts.add(md(MD_ON_CPU, "--device=cpu --device-index=auto --mode=sync"));
    parts.add(md(MD, "--mode=" + usual));
    parts.add(
        new CheckPart(
            "bench stencil",
            20,
            "bench stencil",
            "--rounds=5",
            List.of(),
            results -> figure("heat at %.2f of a copy's bandwidth", results, "share_of_copy")));
    modes.forEach(
        mode ->
            parts.add(
                new CheckPart(
                    "bench " + mode,
                    25,
                    "bench halo",
                    "-n 2 --mode=" + mode,
                    List.of(modeExcuses),
                    CheckPart::stepTimes)));
    return parts;
  }

  /** Returns all that follows {@code gcl}, with the user's flags before its own. */
  List<String> words(List<String> usersFlags) {
    return Stream.of(List.of(command.split(" ", -1)), usersFlags, List.of(flags.split(" ", -1)))
        .flatMap(List::stream)
        .toList();
  }

  private static String only(DeviceMode mode, String check) {
    return "-n 2 --mode=%s --only=device.%1$s.%s".formatted(mode, check);
  }

  private static CheckPart check(String name, int seconds, String flags, String... skipReasons) {
    return new CheckPart(
        name,
        seconds,
        "check",
        "--need-gpu " + flags,
        List.of(skipReasons),
        results -> results.text("device").orElse(""));
  }

  private static CheckPart md(String name, String flags) {
    return new CheckPart(
        name,
        20,
        "md",
        "--ranks=2 --nSteps=40 " + flags,
        List.of(),
        results -> figure("%.3f us for each atom and step", results, "us_per_atom_step"));
  }

  private static String stepTimes(Json results) {
    return Stream.of("cosmo-x", "small")
        .map(name -> figure(name + " %.1f us", results, "workloads", name, "step_us"))
        .collect(Collectors.joining(", "));
  }

  private static String figure(String format, Json results, String... names) {
    return String.format(Locale.ROOT, format, results.number(names).orElse(Double.NaN));
  }
}
