package gcl.programs.gpucheck;

import gcl.internal.settings.Setting;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.launch.start.ScratchFolder;
import gcl.launch.start.ShellCommand;
import gcl.programs.ChildRun;
import gcl.programs.bench.ResultFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code gcl check-gpu}. Each part has a process and a time limit, so a crash or a stall ends no
 * other.
 */
public final class CheckGpuCommand extends AbstractCommand {
  private static final String JSON_FILE = "check-gpu.json";
  private static final List<String> DEFAULTS =
      List.of("--device=gpu", "--device-index=0", "--timeout=30");

  private static final Flag ONLY =
      Flag.of("only", "NAME", "after one rank, run just the parts whose names start with NAME");
  private static final Flag LIMIT =
      Flag.of("limit", "SECONDS", "how long each part may take")
          .withDefault("its own, under 8 minutes in all");

  /** Creates the command. */
  public CheckGpuCommand() {
    super(
        "check-gpu",
        "checks and times all that runs on a GPU",
        ONLY,
        LIMIT,
        CommonFlags.JSON.withDefault(JSON_FILE));
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    List<Part> parts = parts(invocation);
    List<String> flags =
        Stream.concat(DEFAULTS.stream(), CommonFlags.settingsIn(arguments).stream()).toList();
    if (arguments.has(CommonFlags.DRY_RUN)) {
      parts.forEach(part -> System.out.println(asTyped(part.words(flags))));
      return ExitStatus.SUCCESS;
    }
    var files =
        ResultFiles.of(
            arguments.has(CommonFlags.JSON)
                ? arguments
                : arguments.with(CommonFlags.JSON, JSON_FILE));
    List<PartResult> results = runAll(parts, flags, arguments.integer(LIMIT, 1));
    ExitStatus status =
        results.stream()
            .map(PartResult::status)
            .filter(one -> one != ExitStatus.SUCCESS)
            .findFirst()
            .orElse(ExitStatus.SUCCESS);
    files.publish(
        results.stream()
            .map(PartResult::row)
            .collect(Collectors.joining("", PartResult.HEADING, "")),
        new Json()
            .put("passed", status == ExitStatus.SUCCESS)
            .put("parts", results.stream().map(PartResult::json).toList()));
    return status;
  }

  private static List<Part> parts(Invocation invocation) {
    List<Part> rest = Part.rest(invocation.settings().get(Setting.MODE));
    String start = invocation.arguments().text(ONLY).orElse("");
    List<Part> parts = new ArrayList<>(List.of(Part.ONE_RANK));
    rest.stream().filter(part -> part.name().startsWith(start)).forEach(parts::add);
    if (parts.size() == 1) {
      throw new IllegalArgumentException(
          "%s is \"%s\", which starts no part's name; choose from %s"
              .formatted(ONLY, start, rest.stream().map(Part::name).toList()));
    }
    return parts;
  }

  private static List<PartResult> runAll(List<Part> parts, List<String> flags, OptionalInt limit) {
    Map<Part, PartResult> results = new LinkedHashMap<>();
    try (var folder =
        new ScratchFolder(Path.of(System.getProperty("java.io.tmpdir")), "gcl-check-gpu")) {
      for (Part part : parts) {
        PartResult result = runPart(part, flags, limit.orElse(part.seconds()), folder.path());
        if (part.equals(Part.ONE_RANK) && result.status() == ExitStatus.BAD_INPUT) {
          throw new IllegalArgumentException(result.run().reason());
        }
        PartResult onCpu = results.get(Part.MD_ON_CPU);
        results.put(
            part, part.equals(Part.MD) && onCpu != null ? result.comparedWith(onCpu) : result);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("the check cannot run: " + e.getMessage(), e);
    }
    return List.copyOf(results.values());
  }

  /** Prints the part's command, and its output once it has ended. */
  private static PartResult runPart(Part part, List<String> flags, int seconds, Path folder)
      throws IOException {
    Path json = folder.resolve(part.name() + ".json");
    Path output = folder.resolve(part.name() + ".txt");
    List<String> words = new ArrayList<>(part.words(flags));
    System.out.printf("=== %s: %s%n", part.name(), asTyped(words));
    words.add(CommonFlags.JSON + "=" + json);
    ChildRun run = ChildRun.of(words, output, Optional.of(Duration.ofSeconds(seconds)));
    Files.copy(output, System.out);
    System.out.println();
    return new PartResult(part, run, Json.read(json).orElseGet(Json::new));
  }

  private static String asTyped(List<String> words) {
    return "gcl " + new ShellCommand(Map.of(), words);
  }
}
