package gcl.grid;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import gcl.internal.field.FieldBuffer;
import gcl.internal.field.FieldStorage;
import gcl.internal.kernel.Raw;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;

/** A field of {@code byte} values. {@link GridField} says how cells are indexed. */
public sealed class ByteField extends GridField {
  private static final MethodHandle GET = Raw.getter(JAVA_BYTE);
  private static final MethodHandle SET = Raw.setter(JAVA_BYTE);

  private ByteField(Grid grid, FieldStorage storage) {
    super(grid, storage);
  }

  static ByteField of(Grid grid, FieldStorage storage) {
    return isDense(storage) ? new ByteField(grid, storage) : new General(grid, storage);
  }

  /** Returns a cell of a field that has only the axis x. */
  public final byte get(int i) {
    return get(i, impliedJ, impliedK);
  }

  /** Returns a cell of a field that has no axis z. */
  public final byte get(int i, int j) {
    return get(i, j, impliedK);
  }

  /** Returns a cell, or its first component. */
  public byte get(int i, int j, int k) {
    return load(memory, denseAddress(readX, readY, readZ, i, j, k, Byte.BYTES));
  }

  /** Returns one component of a cell. */
  public final byte get(int i, int j, int k, int component) {
    FieldBuffer in = memory;
    long offset = readOffset(i, j, k, component);
    return unchecked
        ? load(in, in.address + offset)
        : in.segmentToRead(offset).get(JAVA_BYTE, offset);
  }

  /** Sets a cell of a field that has only the axis x. */
  public final void set(int i, byte value) {
    set(i, impliedJ, impliedK, value);
  }

  /** Sets a cell of a field that has no axis z. */
  public final void set(int i, int j, byte value) {
    set(i, j, impliedK, value);
  }

  /** Sets a cell, or its first component. */
  public void set(int i, int j, int k, byte value) {
    store(memory, denseAddress(writeX, writeY, writeZ, i, j, k, Byte.BYTES), value);
  }

  /** Sets one component of a cell. */
  public final void set(int i, int j, int k, int component, byte value) {
    FieldBuffer in = memory;
    long offset = writeOffset(i, j, k, component);
    if (unchecked) {
      store(in, in.address + offset, value);
    } else {
      in.segmentToWrite(offset).set(JAVA_BYTE, offset, value);
    }
  }

  private static byte load(FieldBuffer in, long at) {
    try {
      return (byte) Raw.inlinedLate(GET).invokeExact(at);
    } catch (Throwable t) {
      throw Raw.unexpected(t);
    } finally {
      Reference.reachabilityFence(in);
    }
  }

  private static void store(FieldBuffer in, long at, byte value) {
    try {
      Raw.inlinedLate(SET).invokeExact(at, value);
    } catch (Throwable t) {
      throw Raw.unexpected(t);
    } finally {
      Reference.reachabilityFence(in);
    }
  }

  /** A field that is not {@linkplain GridField#isDense dense}. */
  private static final class General extends ByteField {
    General(Grid grid, FieldStorage storage) {
      super(grid, storage);
    }

    @Override
    public byte get(int i, int j, int k) {
      return get(i, j, k, 0);
    }

    @Override
    public void set(int i, int j, int k, byte value) {
      set(i, j, k, 0, value);
    }
  }
}
