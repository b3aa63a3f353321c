package gcl.internal.netcdf;

import java.nio.ByteOrder;
import java.util.Optional;

/**
 * The values of one variable, cut into chunks of equal shape. A variable of a classic file is one
 * chunk. A dimension is known by its place in the variable.
 */
public interface Chunks extends AutoCloseable {
  /** Where in the file the values of a single chunk begin, and how they are stored there. */
  record Contiguous(long begin, ValueType type, ByteOrder order) {}

  /** Returns where the values lie, if they are one chunk that needs no unpacking. */
  Optional<Contiguous> contiguous();

  /** Returns how many indices of a dimension a chunk has. */
  long length(int place);

  /** Returns the bytes from one index of a dimension to the next, within a chunk. */
  long stride(int place);

  /**
   * Returns the big-endian values of a chunk, which are read in whole values. The chunk is unpacked
   * at the first read, and again after another has been read.
   *
   * @param corner the chunk's first index in each dimension
   */
  ByteSource chunk(long[] corner);

  /** Frees the memory of unpacked chunks. */
  @Override
  default void close() {}
}
