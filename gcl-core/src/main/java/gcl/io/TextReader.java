package gcl.io;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.internal.netcdf.Attribute;
import gcl.internal.netcdf.Chunks;
import gcl.internal.netcdf.NetcdfFile;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Reads the texts of a {@link NetcdfVariable}: NetCDF-4's strings, or characters whose last
 * dimension runs along each text. It is local.
 */
record TextReader(NetcdfFile contents, VariableSlice slice) {
  private static final int MOST_TEXTS = 1 << 20;
  private static final int MOST_CHARACTERS = 1 << 24;

  /** Returns a single text, or one dimension of texts. */
  List<String> read() throws IOException {
    Variable variable = slice.variable();
    if (variable.type() != ValueType.CHAR) {
      throw new IllegalArgumentException(variable + " holds numbers; call values() or readInto()");
    }
    Optional<Function<long[], String>> strings = contents.strings(variable);
    if (strings.isPresent()) {
      return IntStream.range(0, count(slice, 1))
          .mapToObj(slice::indices)
          .map(strings.get())
          .toList();
    }
    int last = variable.dimensions().size() - 1;
    if (last < 0) {
      return characters(slice, OptionalInt.empty(), 1);
    }
    long length = slice.header().length(variable.dimensions().get(last));
    return length == 0
        ? List.of()
        : characters(slice.atStartOfLast(), OptionalInt.of(last), length);
  }

  /** Reads the texts as a row of cells, whose components are the characters. */
  private List<String> characters(VariableSlice line, OptionalInt place, long length)
      throws IOException {
    int count = count(line, length);
    var all = MemorySegment.ofArray(new byte[(int) (count * length)]);
    try (Chunks chunks = contents.chunks(line.variable())) {
      LocalReader.read(
          line.line(place, (int) length),
          chunks,
          (part, tile, stored) -> {
            long bytes = part.byteLayout().cellBytes();
            for (int i = tile.x0(); i < tile.x1(); i++) {
              long at = part.indexInRow(i) * length + part.component();
              MemorySegment.copy(stored, (i - tile.x0()) * bytes, all, at, bytes);
            }
          });
    }
    String encoder = line.variable().attribute("_Encoding").map(Attribute::text).orElse("UTF-8");
    Charset charset = Charset.forName(encoder, UTF_8);
    // A text that is shorter than its dimension ends at a zero.
    return IntStream.range(0, count)
        .mapToObj(n -> new String(all.asSlice(n * length, length).toArray(JAVA_BYTE), charset))
        .map(text -> text.split("\0", 2)[0])
        .toList();
  }

  private static int count(VariableSlice line, long length) {
    if (line.lineLength() > Math.min(MOST_TEXTS, MOST_CHARACTERS / length)) {
      throw new IllegalArgumentException(
          "%s has more than %d texts or %d characters; take fewer with range()"
              .formatted(line.variable(), MOST_TEXTS, MOST_CHARACTERS));
    }
    return (int) line.lineLength();
  }
}
