package gcl.programs.bench;

import gcl.launch.start.Launcher;
import gcl.launch.start.ScratchFolder;
import gcl.launch.start.ShellCommand;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * A temporary folder in which C programs are built, with the compiler that belongs to the launcher,
 * and run. An {@link IOException} says why a program cannot be had.
 */
public final class CBuilder implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofMinutes(10);

  private final Launcher launcher;
  private final ScratchFolder folder;

  public CBuilder() throws IOException {
    try {
      launcher = Launcher.find();
    } catch (IllegalArgumentException e) {
      throw new IOException("there is no mpirun; install an MPI or set " + Launcher.VARIABLE, e);
    }
    folder = new ScratchFolder(Path.of(System.getProperty("java.io.tmpdir")), "gcl-peer");
  }

  /** Returns the {@code mpicc} beside a launcher, such as {@code mpicc.mpich}. */
  public static String compiler(String launcher) {
    String beside = launcher.replaceFirst("(mpirun|mpiexec)(\\.hydra)?(?=[^/]*$)", "mpicc");
    return beside.equals(launcher) ? "mpicc" : beside;
  }

  /** Copies a source file that lies beside {@code owner} into the folder. */
  public Path unpack(Class<?> owner, String name) throws IOException {
    try (InputStream text = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
      return Files.write(folder.path().resolve(name), text.readAllBytes());
    }
  }

  /** Compiles a source file and returns the program. */
  public Path build(Path source, List<String> flags) throws IOException {
    compile(source, flags);
    return programOf(source);
  }

  /** Compiles a source file into {@link #programOf} it, and returns what the compiler printed. */
  String compile(Path source, List<String> flags) throws IOException {
    Path program = programOf(source);
    var words =
        new ArrayList<>(
            List.of(compiler(launcher.program()), "-o", program.toString(), source.toString()));
    words.addAll(flags);
    return run(new ShellCommand(Map.of(), words));
  }

  static Path programOf(Path source) {
    return Path.of(source + ".out");
  }

  String compilerVersion() throws IOException {
    return run(new ShellCommand(Map.of(), List.of(compiler(launcher.program()), "--version")));
  }

  /** Runs a program under the launcher, and returns what it printed. */
  public String launch(int ranks, Path program, List<String> arguments) throws IOException {
    return run(command(ranks, program, arguments));
  }

  /** Returns the command that starts a program under the launcher. */
  public ShellCommand command(int ranks, Path program, List<String> arguments) {
    return launcher.command(
        ranks, Stream.concat(Stream.of(program.toString()), arguments.stream()).toList());
  }

  /** Runs any command, and returns what it printed. */
  public String run(ShellCommand command) throws IOException {
    Path output = folder.path().resolve("output");
    String program = command.words().getFirst();
    try {
      OptionalInt code = command.runInto(output, Optional.of(LIMIT));
      String text = new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
      if (code.isEmpty()) {
        throw new IOException(program + " was ended after " + LIMIT.toMinutes() + " minutes");
      }
      if (code.getAsInt() != 0) {
        throw new IOException(program + " failed: " + text.strip());
      }
      return text;
    } catch (UncheckedIOException e) {
      throw new IOException("cannot start " + program + "; install it", e);
    }
  }

  @Override
  public void close() throws IOException {
    folder.close();
  }
}
