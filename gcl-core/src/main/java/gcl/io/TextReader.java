package gcl.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.internal.netcdf.Attribute;
import gcl.internal.netcdf.Chunks;
import gcl.internal.netcdf.Dimension;
import gcl.internal.netcdf.NetcdfFile;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
      return starts(slice, 1).stream().map(strings.get()).toList();
    }
    Optional<Dimension> last = variable.dimensions().reversed().stream().findFirst();
    long length = last.map(slice.header()::length).orElse(1L);
    if (length == 0) {
      return List.of();
    }
    List<String> texts = new ArrayList<>();
    try (Chunks chunks = contents.chunks(variable)) {
      for (long[] start : starts(last.isEmpty() ? slice : slice.atStartOfLast(), length)) {
        texts.add(decode(characters(chunks, start, (int) length)));
      }
    }
    return texts;
  }

  private static List<long[]> starts(VariableSlice line, long length) {
    if (line.lineLength() > Math.min(MOST_TEXTS, MOST_CHARACTERS / length)) {
      throw new IllegalArgumentException(
          "%s has more than %d texts or %d characters; take fewer with range()"
              .formatted(line.variable(), MOST_TEXTS, MOST_CHARACTERS));
    }
    return IntStream.range(0, (int) line.lineLength()).mapToObj(line::indices).toList();
  }

  /** Reads along the last dimension, as far at a time as the characters are adjacent. */
  private static byte[] characters(Chunks chunks, long[] start, int length) throws IOException {
    byte[] characters = new byte[length];
    long[] index = start.clone();
    int last = index.length - 1;
    long adjacent = last >= 0 && chunks.stride(last) == 1 ? chunks.length(last) : 1;
    for (long first = 0; first < length; first += adjacent) {
      long[] corner = new long[index.length];
      long position = 0;
      for (int place = 0; place <= last; place++) {
        index[place] = place == last ? first : start[place];
        corner[place] = index[place] - index[place] % chunks.length(place);
        position += (index[place] - corner[place]) * chunks.stride(place);
      }
      chunks
          .chunk(corner)
          .read(
              position,
              MemorySegment.ofArray(characters).asSlice(first, Math.min(adjacent, length - first)));
    }
    return characters;
  }

  /** A text that is shorter than its dimension ends at a zero. */
  private String decode(byte[] characters) {
    String encoding = slice.variable().attribute("_Encoding").map(Attribute::text).orElse("UTF-8");
    return new String(characters, Charset.forName(encoding, UTF_8)).split("\0", 2)[0];
  }
}
