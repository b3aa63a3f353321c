package gcl.launch.bundle;

import gcl.internal.os.Bytes;
import gcl.internal.os.Destination;
import gcl.internal.os.FileKind;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.start.ScratchFolder;
import gcl.launch.start.ShellCommand;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** {@code gcl bundle}. */
public final class BundleCommand extends AbstractCommand {
  private static final String FOLDER = "gcl4j";

  private static final List<String> ENDINGS = List.of(".tar.xz", ".tar.gz", ".tar");
  private static final Flag OUTPUT =
      Flag.of("output", "FILE", "the archive to write: " + String.join(", ", ENDINGS))
          .withDefault(FOLDER + ".tar.xz")
          .withLetter('o');

  /** Creates the command. */
  public BundleCommand() {
    super("bundle", "packs gcl, its manual and a Java runtime into one archive", OUTPUT);
  }

  @Override
  public boolean isOneJob() {
    return false;
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Path output =
        invocation.arguments().path(OUTPUT).orElse(Path.of(OUTPUT.fallback())).toAbsolutePath();
    String ending =
        ENDINGS.stream()
            .filter(output.toString()::endsWith)
            .findFirst()
            .orElseThrow(
                () -> refusal(output, "is no archive's name; end it in one of " + ENDINGS));
    Destination.check(output, FileKind.ARCHIVE, OUTPUT + "=" + output);
    var bundle = new Bundle();
    if (invocation.arguments().has(CommonFlags.DRY_RUN)) {
      System.out.println(bundle);
      return ExitStatus.SUCCESS;
    }
    try {
      write(bundle, output, ending);
      System.out.printf("%s (%s)%n", output, Bytes.format(Files.size(output)));
      return ExitStatus.SUCCESS;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + output + ": " + e.getMessage(), e);
    }
  }

  /** An archive that was there stays whole until the new one is complete. */
  private static void write(Bundle bundle, Path output, String ending) throws IOException {
    try (var folder = new ScratchFolder(output.resolveSibling(""), ".gcl-bundle")) {
      Path scratch = folder.path();
      bundle.layOut(scratch.resolve(FOLDER));
      Path archive = scratch.resolve(FOLDER + ending);
      List<String> words =
          List.of("tar", "-caf", archive.toString(), "-C", scratch.toString(), FOLDER);
      if (new ShellCommand(Map.of(), words).run() != 0) {
        throw new IOException("tar failed; install its compressor, or name a .tar file");
      }
      Destination.write(output, FileKind.ARCHIVE, out -> Files.copy(archive, out));
    }
  }

  private static IllegalArgumentException refusal(Path output, String problem) {
    return new IllegalArgumentException("%s=%s %s".formatted(OUTPUT, output, problem));
  }
}
