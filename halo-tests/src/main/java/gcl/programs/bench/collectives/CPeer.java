package gcl.programs.bench.collectives;

import gcl.launch.start.Launcher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Builds {@code peer.c} with the compiler that belongs to the launcher, and runs it. */
final class CPeer {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  private CPeer() {}

  /** Returns C's times, or says on standard error why there are none. */
  static Optional<PeerTimes> measure(int ranks, double seconds) {
    try {
      Launcher launcher = Launcher.find();
      Path folder = Files.createTempDirectory("gcl-peer");
      try {
        return Optional.of(measure(launcher, folder, ranks, seconds));
      } finally {
        for (String name : List.of("peer.c", "peer", "output", "")) {
          Files.deleteIfExists(folder.resolve(name));
        }
      }
    } catch (IllegalArgumentException _) {
      return without("there is no mpirun; install an MPI or set " + Launcher.VARIABLE);
    } catch (IOException e) {
      return without(String.valueOf(e.getMessage()));
    }
  }

  /** Returns the {@code mpicc} beside a launcher, such as {@code mpicc.mpich}. */
  static String compiler(String launcher) {
    String beside = launcher.replaceFirst("(mpirun|mpiexec)(\\.hydra)?(?=[^/]*$)", "mpicc");
    return beside.equals(launcher) ? "mpicc" : beside;
  }

  private static PeerTimes measure(Launcher launcher, Path folder, int ranks, double seconds)
      throws IOException {
    Path source = folder.resolve("peer.c");
    String program = folder.resolve("peer").toString();
    try (InputStream text = Objects.requireNonNull(CPeer.class.getResourceAsStream("peer.c"))) {
      Files.copy(text, source);
    }
    run(
        List.of(compiler(launcher.program()), "-O2", "-o", program, source.toString()),
        Map.of(),
        folder);
    var words = new ArrayList<>(List.of(launcher.program(), "-n", Integer.toString(ranks)));
    words.addAll(launcher.arguments());
    words.addAll(List.of(program, Integer.toString(ranks), Double.toString(seconds)));
    String output = run(words, launcher.environment(), folder);
    return output
        .lines()
        .flatMap(line -> PeerTimes.parse(line).stream())
        .findFirst()
        .orElseThrow(() -> new IOException("it printed no times: " + output));
  }

  private static String run(List<String> words, Map<String, String> environment, Path folder)
      throws IOException {
    Path output = folder.resolve("output");
    var builder =
        new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(LIMIT) || process.exitValue() != 0) {
        throw new IOException(words.getFirst() + " failed: " + Files.readString(output).strip());
      }
      return Files.readString(output);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("the wait for it was interrupted", e);
    } finally {
      process.destroy();
    }
  }

  private static Optional<PeerTimes> without(String reason) {
    System.err.println("gcl: the C peer is left out: " + reason);
    return Optional.empty();
  }
}
