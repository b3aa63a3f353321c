package gcl.grid;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import gcl.kernel.Raw;
import gcl.route.Storage;
import java.lang.ref.Reference;

/** A field of {@code byte} values. {@link GridField} says how cells are indexed. */
public sealed class ByteField extends GridField {
  private ByteField(Grid grid, Storage storage) {
    super(grid, storage);
  }

  static ByteField of(Grid grid, Storage storage) {
    return isDense(storage) ? new Dense(grid, storage) : new ByteField(grid, storage);
  }

  /** Returns a cell of a field along x. */
  public final byte get(int i) {
    return get(i, 0, 0);
  }

  /** Returns a cell of a field along x and y. */
  public final byte get(int i, int j) {
    return get(i, j, 0);
  }

  /** Returns a cell, or its first component. */
  public byte get(int i, int j, int k) {
    return get(i, j, k, 0);
  }

  /** Returns one component of a cell. */
  public final byte get(int i, int j, int k, int component) {
    long offset = offset(i, j, k, component);
    try {
      return unchecked
          ? Raw.MEMORY.get(JAVA_BYTE, address + offset)
          : memory.get(JAVA_BYTE, offset);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Sets a cell of a field along x. */
  public final void set(int i, byte value) {
    set(i, 0, 0, value);
  }

  /** Sets a cell of a field along x and y. */
  public final void set(int i, int j, byte value) {
    set(i, j, 0, value);
  }

  /** Sets a cell, or its first component. */
  public void set(int i, int j, int k, byte value) {
    set(i, j, k, 0, value);
  }

  /** Sets one component of a cell. */
  public final void set(int i, int j, int k, int component, byte value) {
    long offset = offset(i, j, k, component);
    try {
      if (unchecked) {
        Raw.MEMORY.set(JAVA_BYTE, address + offset, value);
      } else {
        memory.set(JAVA_BYTE, offset, value);
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** See {@link GridField#isDense}. */
  private static final class Dense extends ByteField {
    Dense(Grid grid, Storage storage) {
      super(grid, storage);
    }

    @Override
    public byte get(int i, int j, int k) {
      try {
        return Raw.MEMORY.get(JAVA_BYTE, denseAddress(i, j, k, Byte.BYTES));
      } finally {
        Reference.reachabilityFence(this);
      }
    }

    @Override
    public void set(int i, int j, int k, byte value) {
      try {
        Raw.MEMORY.set(JAVA_BYTE, denseAddress(i, j, k, Byte.BYTES), value);
      } finally {
        Reference.reachabilityFence(this);
      }
    }
  }
}
