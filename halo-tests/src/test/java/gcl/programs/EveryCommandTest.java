package gcl.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import gcl.launch.CommandLine;
import gcl.launch.Commands;
import gcl.launch.command.Command;
import gcl.launch.job.JobCommand;
import gcl.programs.Gcl.Outcome;
import gcl.programs.cluster.Echo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for all commands of {@code gcl} alike. */
class EveryCommandTest {
  /** What a command cannot do without. */
  private static final Map<String, String> OPERANDS =
      Map.of("run", Echo.class.getName(), "sweep", "md", "bench halo", "--grid=4x1x1");

  /** Tests run on the class path, where no module provides anything. */
  static List<Command> commands() throws IOException, ReflectiveOperationException {
    var commands = new ArrayList<Command>();
    for (String module : List.of("gcl-launch", "halo-tests")) {
      String text = Files.readString(Gcl.ROOT.resolve(module + "/src/main/java/module-info.java"));
      for (String name : text.replaceAll("(?s).*Command with|;.*|\\s", "").split(",", -1)) {
        commands.add(Class.forName(name).asSubclass(Command.class).getConstructor().newInstance());
      }
    }
    return commands;
  }

  static Stream<Named<Command>> allButJob() throws IOException, ReflectiveOperationException {
    return commands().stream().filter(c -> !c.name().equals("job")).map(c -> Named.of(c.name(), c));
  }

  /** The dry run of {@code bench md} is that of {@code md}. */
  static Stream<Named<Command>> benchmarks() throws IOException, ReflectiveOperationException {
    return allButJob().filter(command -> command.getName().matches("bench (?!md).*"));
  }

  private static Outcome job(Command command, String line) {
    return Gcl.inThisJvm(new JobCommand(List.of(command)), line.strip().split(" ", -1));
  }

  @ParameterizedTest
  @MethodSource("allButJob")
  void itsHelpHasTheDefaultOfRanksAndIsTheSameInAJob(Command command) {
    Outcome help = Gcl.inThisJvm(command, "--help");
    assertThat(help.out()).startsWith("Usage: gcl " + command.name()).doesNotContain("--paced");
    assertThat(help.out().lines()).allMatch(line -> line.length() <= 100);
    assertThat(command.flags().stream().filter(flag -> flag.names().contains("ranks")))
        .noneMatch(flag -> flag.fallback().isEmpty());
    assertThat(job(command, command.name() + " --help")).isEqualTo(help);
  }

  @ParameterizedTest
  @MethodSource("allButJob")
  void itsBatchScriptIsAllThatIsPrintedAndRunsTheJobsRanks(Command command) {
    String line = command.name() + " " + OPERANDS.getOrDefault(command.name(), "");
    Outcome script = job(command, "--options=none -n 4 " + line);
    assertThat(script.out())
        .as(script.err())
        .startsWith("#!/bin/bash\n")
        .containsPattern("--(ntasks|cpus-per-task)=4\n");
    boolean takesRanks = command.flags().stream().anyMatch(flag -> flag.names().contains("ranks"));
    assertThat(script.out().contains(" --ranks=4")).isEqualTo(takesRanks);
  }

  @ParameterizedTest
  @MethodSource("benchmarks")
  void aBenchmarksDryRunPrintsOneCommandAndStartsNothing(Command command) {
    Outcome dry = Gcl.inThisJvm(command, "--options=none", "--dry-run");

    assertThat(dry.status()).as(dry.err()).isZero();
    assertThat(dry.out().lines()).singleElement().asString().contains(command.name());
  }

  @Test
  void theManualNamesNoCommandOrFlagThatIsNotThere() throws Exception {
    var commands = new Commands(commands());
    Pattern call = Pattern.compile("(?:bin/|`)(gcl (?=[a-z])|CommTest (?=-))([^`#\n]*)");
    int calls = 0;
    try (Stream<Path> docs =
        Files.walk(Gcl.ROOT.resolve("docs")).filter(page -> page.toString().endsWith(".md"))) {
      for (Path page : Stream.concat(docs, Stream.of(Gcl.ROOT.resolve("README.md"))).toList()) {
        for (MatchResult found : call.matcher(Files.readString(page)).results().toList()) {
          String line = (found.group(1).equals("gcl ") ? "" : "commtest ") + found.group(2).strip();
          if (!line.matches("bench( --help)?")) {
            calls++;
            assertThatCode(() -> CommandLine.parse(commands, List.of(line.split(" +", -1))))
                .as("%s in %s", line, page)
                .doesNotThrowAnyException();
          }
        }
      }
    }
    assertThat(calls).isGreaterThan(50);
  }
}
