package gcl.programs.gpucheck;

import gcl.internal.settings.Setting;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.launch.output.JsonFile;
import gcl.launch.start.ScratchFolder;
import gcl.launch.start.ShellCommand;
import gcl.programs.ChildRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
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
      List.of(
          "--device=gpu",
          "--device-index=0",
          "--transport=threads",
          "--timeout=12",
          "--warn-after=5");

  private static final Flag ONLY =
      Flag.of("only", "NAME", "run just the first part and those whose names start with NAME");
  private static final Flag LIMIT =
      Flag.of("limit", "SECONDS", "how long each part may take")
          .withDefault("its own, under 8 minutes in all");

  /** Creates the command. */
  public CheckGpuCommand() {
    super(
        "check-gpu",
        "checks and times the library on a GPU",
        ONLY,
        LIMIT,
        CommonFlags.JSON.withDefault(JSON_FILE));
  }

  @Override
  public boolean isOneJob() {
    return false;
  }

  @Override
  public int mostRanks(Invocation invocation) {
    return Math.max(2, invocation.ranks().orElse(0));
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    List<CheckPart> parts = parts(invocation);
    List<String> flags =
        Stream.concat(DEFAULTS.stream(), CommonFlags.settingsIn(arguments).stream()).toList();
    if (arguments.has(CommonFlags.DRY_RUN)) {
      parts.forEach(part -> System.out.println(asTyped(part.words(flags))));
      return ExitStatus.SUCCESS;
    }
    if (invocation.ranks().orElse(1) > 1) {
      throw new IllegalArgumentException("check-gpu starts its ranks itself; run it as one task");
    }
    JsonFile file =
        JsonFile.of(
                arguments.has(CommonFlags.JSON)
                    ? arguments
                    : arguments.with(CommonFlags.JSON, JSON_FILE))
            .orElseThrow();
    Collection<PartResult> results = runAll(parts, flags, arguments.integer(LIMIT, 1), file);
    System.out.print(
        results.stream()
            .map(PartResult::row)
            .collect(Collectors.joining("", PartResult.HEADING, "")));
    return status(results);
  }

  private static ExitStatus status(Collection<PartResult> results) {
    return results.stream()
        .map(PartResult::status)
        .filter(one -> one != ExitStatus.SUCCESS)
        .findFirst()
        .orElse(ExitStatus.SUCCESS);
  }

  private static List<CheckPart> parts(Invocation invocation) {
    List<CheckPart> all = CheckPart.all(invocation.settings().get(Setting.MODE));
    String start = invocation.arguments().text(ONLY).orElse("");
    if (all.stream().noneMatch(part -> part.name().startsWith(start))) {
      throw new IllegalArgumentException(
          "%s is \"%s\", which starts no part's name; choose from %s"
              .formatted(
                  ONLY,
                  start,
                  all.stream()
                      .map(CheckPart::name)
                      .collect(Collectors.joining("\", \"", "\"", "\""))));
    }
    return all.stream()
        .filter(part -> part.equals(CheckPart.ONE_RANK) || part.name().startsWith(start))
        .toList();
  }

  /** Writes the file after each part, as the job's own time may run out. */
  private static Collection<PartResult> runAll(
      List<CheckPart> parts, List<String> flags, OptionalInt limit, JsonFile file) {
    Map<String, PartResult> results = new LinkedHashMap<>();
    try (var folder =
        new ScratchFolder(Path.of(System.getProperty("java.io.tmpdir")), "gcl-check-gpu")) {
      for (CheckPart part : parts) {
        PartResult result = runPart(part, flags, limit.orElse(part.seconds()), folder.path());
        if (part.equals(CheckPart.ONE_RANK) && result.status() == ExitStatus.BAD_INPUT) {
          throw new IllegalArgumentException(result.run().reason());
        }
        PartResult onCpu = results.get(CheckPart.MD_ON_CPU);
        results.put(
            part.name(),
            part.name().equals(CheckPart.MD) && onCpu != null
                ? result.comparedWith(onCpu)
                : result);
        boolean passed =
            results.size() == parts.size() && status(results.values()) == ExitStatus.SUCCESS;
        file.write(
            new Json()
                .put("passed", passed)
                .put("parts", results.values().stream().map(PartResult::json).toList()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("the check cannot run", e);
    }
    return results.values();
  }

  /** Prints the part's command, and its output once it has ended. */
  private static PartResult runPart(CheckPart part, List<String> flags, int seconds, Path folder)
      throws IOException {
    Path json = folder.resolve(part.name() + ".json");
    Path output = folder.resolve(part.name() + ".txt");
    List<String> words = new ArrayList<>(part.words(flags));
    System.out.printf("=== %s: %s%n", part.name(), asTyped(words));
    words.add(CommonFlags.JSON + "=" + json);
    ChildRun run = ChildRun.of(words, output, Optional.of(Duration.ofSeconds(seconds)));
    String text = new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
    System.out.println(text);
    return new PartResult(part, run, Json.read(json).orElseGet(Json::new), text);
  }

  private static String asTyped(List<String> words) {
    return "gcl " + new ShellCommand(Map.of(), words);
  }
}
