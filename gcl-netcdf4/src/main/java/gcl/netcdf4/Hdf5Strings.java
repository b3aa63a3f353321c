package gcl.netcdf4;

import gcl.internal.os.Bytes;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.dataset.chunked.ChunkedDatasetBase;
import io.jhdf.object.datatype.VariableLength;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** All the texts of a variable of strings, which jHDF reads at once. */
final class Hdf5Strings {
  /** The most that the strings, or the references to them, may take up unpacked. */
  private static final long MOST_BYTES = 16 << 20;

  private final long[] extents;
  private final List<String> texts;

  /** Is called within {@link MetadataChannel#parse}. */
  Hdf5Strings(String name, DatasetBase dataset) {
    extents = dataset.getDimensionsAsLong();
    double bytes = dataset.getDataType().getSize();
    for (int place = 0; place < extents.length; place++) {
      int chunk =
          dataset instanceof ChunkedDatasetBase chunked ? chunked.getChunkDimensions()[place] : 1;
      bytes *= (double) Math.max(extents[place], chunk);
    }
    if (bytes > MOST_BYTES || referencedBytes(dataset) > MOST_BYTES) {
      throw new UnreadableException(
          "the strings of \"%s\" take more than %s; copy the ones that you need to another file"
              .formatted(name, Bytes.format(MOST_BYTES)));
    }
    texts = dataset.isEmpty() ? List.of() : Arrays.asList((String[]) dataset.getDataFlat());
  }

  /** Each reference begins with its string's length, and many can name one long string. */
  private static long referencedBytes(DatasetBase dataset) {
    if (dataset.isEmpty() || !(dataset.getDataType() instanceof VariableLength reference)) {
      return 0;
    }
    ByteBuffer references = dataset.getDataBuffer().duplicate().order(ByteOrder.LITTLE_ENDIAN);
    return IntStream.range(0, references.limit() / reference.getSize())
        .mapToLong(n -> Integer.toUnsignedLong(references.getInt(n * reference.getSize())))
        .sum();
  }

  /** Returns the text at some indices, which is empty if it was never written. */
  String at(long[] indices) {
    long n = 0;
    for (int place = 0; place < extents.length; place++) {
      if (indices[place] >= extents[place]) {
        return "";
      }
      n = n * extents[place] + indices[place];
    }
    return n < texts.size() ? Objects.requireNonNullElse(texts.get((int) n), "") : "";
  }
}
