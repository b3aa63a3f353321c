package gcl.launch.output;

import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The file that {@code --json} names. */
public final class JsonFile {
  private final Path path;

  private JsonFile(Path path) {
    this.path = path;
  }

  /** Returns the file, if one is named. Call it first, so that a bad path does not waste a run. */
  public static Optional<JsonFile> of(Arguments arguments) {
    return arguments.path(CommonFlags.JSON).map(JsonFile::writable);
  }

  private static JsonFile writable(Path path) {
    Path folder = path.toAbsolutePath().resolveSibling("");
    if (Files.isDirectory(path)) {
      throw refusal(path, "is a folder; name a file");
    }
    if (!Files.isDirectory(folder)) {
      throw refusal(path, "lies in a folder that does not exist; create " + folder);
    }
    if (!Files.isWritable(Files.exists(path) ? path : folder)) {
      throw refusal(path, "cannot be written; name another file");
    }
    return new JsonFile(path);
  }

  private static IllegalArgumentException refusal(Path path, String problem) {
    return new IllegalArgumentException("%s=%s %s".formatted(CommonFlags.JSON, path, problem));
  }

  /** Replaces the file's contents. One rank calls this. */
  public void write(Json json) {
    try {
      Files.writeString(path, json + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + path, e);
    }
  }
}
