package gcl.launch.output;

import gcl.launch.flags.Arguments;
import gcl.launch.flags.Flag;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A file of results that a flag names. */
public final class OutputFile {
  private final Path path;

  private OutputFile(Flag flag, Path path) {
    this.path = path;
    Path folder = path.toAbsolutePath().resolveSibling("");
    if (Files.isDirectory(path)) {
      throw refusal(flag, "is a folder; name a file");
    }
    if (!Files.isDirectory(folder)) {
      throw refusal(flag, "lies in a folder that does not exist; create " + folder);
    }
    if (!Files.isWritable(Files.exists(path) ? path : folder)) {
      throw refusal(flag, "cannot be written; name another file");
    }
  }

  /** Returns the file, if one is named. Call it first, so that a bad path does not waste a run. */
  public static Optional<OutputFile> of(Arguments arguments, Flag flag) {
    return arguments.path(flag).map(path -> new OutputFile(flag, path));
  }

  /** Replaces the file's contents. One rank calls this. */
  public void write(String text) {
    try {
      Files.writeString(path, text);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + path, e);
    }
  }

  private IllegalArgumentException refusal(Flag flag, String problem) {
    return new IllegalArgumentException("%s=%s %s".formatted(flag, path, problem));
  }
}
