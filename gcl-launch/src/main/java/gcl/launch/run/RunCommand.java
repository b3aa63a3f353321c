package gcl.launch.run;

import gcl.internal.settings.Setting;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Starts a user's program on N ranks. It runs in this JVM, not in a child, which would lose the
 * open socket through which MPICH's launcher talks to a rank.
 */
public final class RunCommand extends AbstractCommand {
  private static final Flag CLASS_PATH =
      Flag.of("class-path", "PATH", "folders and jars that the program needs")
          .withDefault("CLASSPATH, or the current folder");

  /** In the job's folder, which all hosts see. */
  private static final Path QUEUED_PROGRAMS = Path.of(".gcl");

  /** Creates the command. */
  public RunCommand() {
    super(
        "run",
        "starts a source file, class or jar of yours on N ranks",
        CommonFlags.RANKS.withDefault("the profile's RANKS, or one for each core"),
        CLASS_PATH);
  }

  @Override
  public boolean heedsRanksSetting() {
    return true;
  }

  @Override
  public String operands() {
    return "PROGRAM [ARGS]";
  }

  /** A queued job runs a source file as it is now, from a jar. */
  @Override
  public Invocation toQueue(Invocation invocation) {
    List<String> operands = new ArrayList<>(invocation.arguments().operands());
    if (MainMethod.isSource(operands.getFirst())) {
      CompiledSource compiled =
          SourceCache.compile(Path.of(operands.getFirst()), classPath(invocation));
      operands.set(0, compiled.writeJarIn(QUEUED_PROGRAMS).toString());
    }
    return invocation.withOperands(operands);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    List<String> operands = invocation.arguments().operands();
    if (operands.isEmpty()) {
      throw new IllegalArgumentException(
          "run needs a program; name a source file, class or jar, as in gcl run -n 4 Solver.java");
    }
    int ranks = invocation.ranks().orElseGet(() -> invocation.settings().get(Setting.RANKS));
    MainMethod main =
        MainMethod.of(
            operands.getFirst(),
            classPath(invocation),
            invocation.onThreads() ? SourceFile::compile : SourceCache::compile);
    return invocation.inProcesses(
        ranks,
        () -> {
          main.call(operands.subList(1, operands.size()));
          return ExitStatus.SUCCESS;
        });
  }

  private static ClassPath classPath(Invocation invocation) {
    return ClassPath.of(
        invocation
            .arguments()
            .text(CLASS_PATH)
            .orElse(Objects.requireNonNullElse(System.getenv("CLASSPATH"), ".")));
  }
}
