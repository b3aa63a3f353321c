package gcl.netcdf4;

import gcl.internal.netcdf.ByteSource;
import gcl.internal.netcdf.Chunks;
import gcl.internal.netcdf.Chunks.Contiguous;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import io.jhdf.ObjectHeader;
import io.jhdf.dataset.ContiguousDatasetImpl;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.dataset.chunked.ChunkedDatasetBase;
import io.jhdf.object.message.FillValueMessage;
import io.jhdf.object.message.FilterPipelineMessage;
import io.jhdf.storage.HdfBackingStorage;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How a variable of numbers or characters is stored. One that is not chunked counts as a single
 * chunk.
 */
final class Hdf5Variable {
  /** Finds a chunk's bytes, in the file's byte order, unless it was never written. */
  private interface Layout {
    Optional<ByteSource> find(long[] corner, ChunkUnpacker unpacker);
  }

  private final Variable variable;
  private final StoredType stored;

  /** The lengths of the dimensions. */
  private final long[] shape;

  /** How far the variable has been written, which along an unlimited dimension may be less. */
  private final long[] extents;

  private final long[] chunkShape;
  private final long chunkBytes;
  private final long fill;
  private final List<Filter> filters;
  private final Layout layout;
  private final Optional<Chunks.Contiguous> contiguous;

  /** Is called within {@link MetadataChannel#parse}. */
  Hdf5Variable(
      Variable variable,
      long[] shape,
      DatasetBase dataset,
      HdfBackingStorage storage,
      MetadataChannel file) {
    this.variable = variable;
    this.stored = StoredType.of(dataset.getDataType()).orElseThrow();
    this.shape = shape;
    this.extents = dataset.getDimensionsAsLong();
    this.chunkShape =
        dataset instanceof ChunkedDatasetBase chunked
            ? Arrays.stream(chunked.getChunkDimensions()).asLongStream().toArray()
            : Arrays.stream(extents).map(extent -> Math.max(1, extent)).toArray();
    requireFit(dataset);
    this.chunkBytes = Arrays.stream(chunkShape).reduce(stored.type().bytes(), Math::multiplyExact);
    this.fill = fill(dataset.getHeader());
    this.filters =
        dataset.getHeader().getMessagesOfType(FilterPipelineMessage.class).stream()
            .flatMap(pipeline -> pipeline.getFilters().stream())
            .map(info -> Filter.of(variable.name(), info))
            .toList();
    this.layout = layout(dataset, storage, file);
    this.contiguous =
        dataset instanceof ContiguousDatasetImpl plain && !dataset.isEmpty()
            ? Optional.of(
                new Chunks.Contiguous(plain.getDataAddress(), stored.type(), stored.order()))
            : Optional.empty();
  }

  /** Returns the values, with memory of their own for unpacking. */
  Chunks chunks() {
    var unpacker = new ChunkUnpacker(variable.name(), filters, chunkBytes);
    return new Chunks() {
      @Override
      public Optional<Contiguous> contiguous() {
        return contiguous;
      }

      @Override
      public long length(int place) {
        return chunkShape[place];
      }

      @Override
      public long stride(int place) {
        return Arrays.stream(chunkShape, place + 1, chunkShape.length)
            .reduce(stored.type().bytes(), (a, b) -> a * b);
      }

      @Override
      public ByteSource chunk(long[] corner) {
        return layout
            .find(corner, unpacker)
            .map(bytes -> written(corner, bytes))
            .orElse((_, into) -> fill(into));
      }

      @Override
      public void close() {
        unpacker.close();
      }
    };
  }

  private void requireFit(DatasetBase dataset) {
    for (int place = 0; place < shape.length; place++) {
      boolean canGrow =
          dataset instanceof ChunkedDatasetBase && dataset.getMaxSize()[place] != extents[place];
      if (chunkShape.length != shape.length
          || chunkShape[place] < 1
          || (canGrow ? extents[place] > shape[place] : extents[place] != shape[place])) {
        throw UnreadableException.damaged(
            variable.name(),
            "it has %s values in chunks of %s, but its dimensions have %s"
                .formatted(
                    Arrays.toString(extents), Arrays.toString(chunkShape), Arrays.toString(shape)));
      }
    }
  }

  /** Returns what stands where nothing was written. Without HDF5's own fill, that is a gap. */
  private long fill(ObjectHeader header) {
    ValueType type = stored.type();
    return header.getMessagesOfType(FillValueMessage.class).stream()
        .filter(FillValueMessage::isFillValueDefined)
        .map(message -> stored.bigEndian(message.getFillValue()))
        .filter(bytes -> bytes.length == type.bytes())
        .map(bytes -> type.get(MemorySegment.ofArray(bytes), 0))
        .findFirst()
        .orElse(variable.fill());
  }

  private Layout layout(DatasetBase dataset, HdfBackingStorage storage, MetadataChannel file) {
    if (dataset instanceof ChunkedDatasetBase chunked) {
      var index = new ChunkIndex(variable.name(), chunked, storage);
      return (corner, unpacker) ->
          index
              .find(corner)
              .map(
                  chunk -> unpacker.unpack(chunk, file.range(chunk.getAddress(), chunk.getSize())));
    }
    Optional<ByteSource> all;
    if (dataset.isEmpty()) {
      all = Optional.empty();
    } else if (dataset instanceof ContiguousDatasetImpl plain) {
      all = Optional.of(file.range(plain.getDataAddress(), chunkBytes));
    } else { // a compact one, whose values lie in its header
      MemorySegment values = MemorySegment.ofBuffer(dataset.getDataBuffer()).asSlice(0, chunkBytes);
      all =
          Optional.of((position, into) -> into.copyFrom(values.asSlice(position, into.byteSize())));
    }
    return (_, _) -> all;
  }

  /** Makes a chunk's values big-endian, with fills beyond the variable's own extents. */
  private ByteSource written(long[] corner, ByteSource bytes) {
    boolean endsEarly =
        IntStream.range(0, shape.length)
            .anyMatch(n -> extents[n] < Math.min(shape[n], corner[n] + chunkShape[n]));
    int valueBytes = stored.type().bytes();
    return (position, into) -> {
      bytes.read(position, into);
      stored.type().makeBigEndian(into, stored.order());
      for (long at = 0; endsEarly && at < into.byteSize(); at += valueBytes) {
        if (isBeyondExtents(corner, (position + at) / valueBytes)) {
          stored.type().set(into, at, fill);
        }
      }
    };
  }

  private boolean isBeyondExtents(long[] corner, long indexInChunk) {
    long left = indexInChunk;
    for (int place = shape.length - 1; place >= 0; place--) {
      if (corner[place] + left % chunkShape[place] >= extents[place]) {
        return true;
      }
      left /= chunkShape[place];
    }
    return false;
  }

  private void fill(MemorySegment values) {
    for (long at = 0; at < values.byteSize(); at += stored.type().bytes()) {
      stored.type().set(values, at, fill);
    }
  }
}
