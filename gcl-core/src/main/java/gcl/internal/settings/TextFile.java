package gcl.internal.settings;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the small files that people edit by hand. */
public final class TextFile {
  static final int MOST_BYTES = 1_000_000;

  /**
   * One line, without its ending.
   *
   * @param origin the file and the line's number, as messages give them
   */
  public record Line(String text, String origin) {}

  private TextFile() {}

  /** Returns the lines of {@code file}, and blames {@code origin} for naming one that is unfit. */
  public static List<Line> lines(Path file, String origin) {
    var lines = new ArrayList<Line>();
    // Byte-order marks and no-break spaces cannot be seen in an editor.
    String text = text(file, origin).replace("\uFEFF", "").replace('\u00A0', ' ');
    text.lines().forEach(line -> lines.add(new Line(line, file + ":" + (lines.size() + 1))));
    return lines;
  }

  private static String text(Path file, String origin) {
    try {
      if (Files.isSymbolicLink(file) && !Files.exists(file)) {
        String target = Files.readSymbolicLink(file).toString();
        throw unfit(file, origin, "links to " + target + ", which is missing; mend it with ln -sf");
      }
      if (!Files.isRegularFile(file)) {
        throw unfit(file, origin, "is missing or is no file; check the path");
      }
      try (InputStream in = Files.newInputStream(file)) {
        byte[] bytes = in.readNBytes(MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
          throw unfit(file, origin, "is over the limit of 1 MB; check that it is the right file");
        }
        String text = new String(bytes, StandardCharsets.UTF_8);
        if (text.indexOf('\0') >= 0) {
          throw unfit(file, origin, "is binary or UTF-16; save it as UTF-8 text");
        }
        return text;
      }
    } catch (IOException e) {
      throw unfit(file, origin, "cannot be read (" + e + "); check its permissions");
    }
  }

  private static IllegalArgumentException unfit(Path file, String origin, String problem) {
    return new IllegalArgumentException(origin + ": " + file + " " + problem);
  }
}
