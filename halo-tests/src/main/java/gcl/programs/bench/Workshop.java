package gcl.programs.bench;

import gcl.launch.start.Launcher;
import gcl.launch.start.ShellCommand;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A temporary folder in which C programs are built, with the compiler that belongs to the launcher,
 * and run. An {@link IOException} says why a program cannot be had.
 */
public final class Workshop implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofMinutes(10);

  private final Launcher launcher;
  private final Path folder;

  public Workshop() throws IOException {
    try {
      launcher = Launcher.find();
    } catch (IllegalArgumentException e) {
      throw new IOException("there is no mpirun; install an MPI or set " + Launcher.VARIABLE, e);
    }
    folder = Files.createTempDirectory("gcl-peer");
  }

  /** Returns the {@code mpicc} beside a launcher, such as {@code mpicc.mpich}. */
  public static String compiler(String launcher) {
    String beside = launcher.replaceFirst("(mpirun|mpiexec)(\\.hydra)?(?=[^/]*$)", "mpicc");
    return beside.equals(launcher) ? "mpicc" : beside;
  }

  /** Copies a source file that lies beside {@code owner} into the folder. */
  public Path unpack(Class<?> owner, String name) throws IOException {
    try (InputStream text = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
      return Files.write(folder.resolve(name), text.readAllBytes());
    }
  }

  /** Compiles a source file and returns the program. */
  public Path build(Path source, List<String> flags) throws IOException {
    Path program = Path.of(source + ".out");
    var words =
        new ArrayList<>(
            List.of(compiler(launcher.program()), "-o", program.toString(), source.toString()));
    words.addAll(flags);
    run(new ShellCommand(Map.of(), words));
    return program;
  }

  /** Runs a program under the launcher, and returns what it printed. */
  public String launch(int ranks, Path program, List<String> arguments) throws IOException {
    var words = new ArrayList<>(List.of(launcher.program(), "-n", Integer.toString(ranks)));
    words.addAll(launcher.arguments());
    words.add(program.toString());
    words.addAll(arguments);
    return run(new ShellCommand(launcher.environment(), words));
  }

  /** Runs any command, and returns what it printed. */
  public String run(ShellCommand command) throws IOException {
    Path output = folder.resolve("output");
    var builder =
        new ProcessBuilder(command.words())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().putAll(command.environment());
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(LIMIT) || process.exitValue() != 0) {
        throw new IOException(
            command.words().getFirst() + " failed: " + Files.readString(output).strip());
      }
      return Files.readString(output);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the wait for it was interrupted", e);
    } finally {
      process.destroy();
    }
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }
}
