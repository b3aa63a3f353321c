package gcl.internal.os;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;

/** What a file holds, judged by its first bytes. A file is of the first kind that matches. */
public enum FileKind {
  CHECKPOINT("a checkpoint", "CDF\5.*gcl_checkpoint_version"),

  /** The first release wrote no version, so its files are told by the names of their dimensions. */
  OUTPUT("a solver's NetCDF output", "CDF[\2\5].*gcl_output_version|CDF\5.{20}" + ownDimensions()),
  NETCDF("another program's NetCDF file", "CDF[\1\2\5]|\211HDF"),
  TRACE("a trace", "\\{\"displayTimeUnit\""),
  JSON("a JSON object", "\\s*\\{\\s*[\"}]"),
  SVG("an SVG picture", "(<\\?xml[^>]*>)?\\s*<svg"),
  NUMPY("a NumPy array", "\223NUMPY"),
  SWEEP_TABLE("a sweep's table", "mode,ranks,"),
  ARCHIVE("an archive", "\3757zXZ|\037\213|.{257}ustar"),
  UNKNOWN("a file of another kind", "."),

  /** No file, or an empty one. */
  NOTHING("nothing", "");

  /** A checkpoint's mark follows its dimensions, and this has room for thousands of them. */
  private static final int FIRST_BYTES = 256 << 10;

  private final String description;
  private final Pattern start;

  FileKind(String description, String start) {
    this.description = description;
    this.start = Pattern.compile(start, Pattern.DOTALL);
  }

  /** Matches a list of dimensions up to the attributes, or the first 16 of a longer one. */
  private static String ownDimensions() {
    String one = "(\0{7}.(time|[xyz](_face)?|component(_\\d+)?)\0{0,3}.{8})";
    return "(%1$s{1,16}(\0{12}|\0{3}\f)|%1$s{16})".formatted(one);
  }

  /** Returns the kind of an ordinary file, which need not exist. */
  public static FileKind of(Path path) throws IOException {
    if (Files.notExists(path)) {
      return NOTHING;
    }
    try (InputStream in = Files.newInputStream(path)) {
      String bytes = new String(in.readNBytes(FIRST_BYTES), ISO_8859_1);
      return Arrays.stream(values())
          .filter(kind -> kind.start.matcher(bytes).lookingAt())
          .findFirst()
          .orElseThrow();
    }
  }

  /** Returns words such as {@code a checkpoint}. */
  @Override
  public String toString() {
    return description;
  }
}
