package gcl.launch.output;

import gcl.internal.os.Destination;
import gcl.internal.os.FileKind;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.Flag;
import java.nio.file.Path;
import java.util.Optional;

/** A file of results, whose path is checked before the run and written after it. */
public final class OutputFile {
  private final Path path;
  private final FileKind kind;

  /**
   * Checks the path. Call it first, so that a bad path does not waste a run.
   *
   * @param subject begins the message of a refusal
   */
  public OutputFile(Path path, FileKind kind, String subject) {
    Destination.check(path, kind, subject);
    this.path = path;
    this.kind = kind;
  }

  /** Returns the file that a flag names, if it names one, and checks it likewise. */
  public static Optional<OutputFile> of(Arguments arguments, Flag flag, FileKind kind) {
    return arguments.path(flag).map(path -> new OutputFile(path, kind, flag + "=" + path));
  }

  /** Writes the file, in the place of an older one of its kind. One rank calls this. */
  public void write(String text) {
    Destination.write(path, kind, text);
  }
}
