package gcl.internal.netcdf;

import gcl.internal.netcdf.Chunks.Contiguous;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A file of the format CDF-1, 2 or 5, whose header says where each value lies. */
public record ClassicFile(Header header, ByteSource bytes) implements NetcdfFile {
  @Override
  public Chunks chunks(Variable variable) {
    List<Dimension> dimensions = variable.dimensions();
    return new Chunks() {
      @Override
      public Optional<Contiguous> contiguous() {
        return Optional.of(new Contiguous(variable.begin(), variable.type(), ByteOrder.BIG_ENDIAN));
      }

      @Override
      public long length(int place) {
        return header.length(dimensions.get(place));
      }

      @Override
      public long stride(int place) {
        if (dimensions.get(place).isRecord()) {
          return header.recordBytes();
        }
        return IntStream.range(place + 1, dimensions.size())
            .mapToLong(this::length)
            .reduce(variable.type().bytes(), (a, b) -> a * b);
      }

      @Override
      public ByteSource chunk(long[] corner) {
        return bytes.from(variable.begin());
      }
    };
  }
}
