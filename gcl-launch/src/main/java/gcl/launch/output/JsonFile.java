package gcl.launch.output;

import gcl.internal.os.FileKind;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import java.util.Optional;

/** The file that {@code --json} names. */
public record JsonFile(OutputFile file) {
  /** Returns the file, if one is named. Call it first, so that a bad path does not waste a run. */
  public static Optional<JsonFile> of(Arguments arguments) {
    return OutputFile.of(arguments, CommonFlags.JSON, FileKind.JSON).map(JsonFile::new);
  }

  /** Writes the file, in the place of older JSON. One rank calls this. */
  public void write(Json json) {
    file.write(json + "\n");
  }
}
