package gcl.grid;

import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.internal.field.FieldBuffer;
import gcl.internal.field.FieldStorage;
import gcl.internal.kernel.Raw;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;

/** A field of {@code short} values. {@link GridField} says how cells are indexed. */
public sealed class ShortField extends GridField {
  private static final MethodHandle GET = Raw.getter(JAVA_SHORT_UNALIGNED);
  private static final MethodHandle SET = Raw.setter(JAVA_SHORT_UNALIGNED);

  private ShortField(Grid grid, FieldStorage storage) {
    super(grid, storage);
  }

  static ShortField of(Grid grid, FieldStorage storage) {
    return isDense(storage) ? new ShortField(grid, storage) : new General(grid, storage);
  }

  /** Returns a cell of a field that has only the axis x. */
  public final short get(int i) {
    return get(i, impliedJ, impliedK);
  }

  /** Returns a cell of a field that has no axis z. */
  public final short get(int i, int j) {
    return get(i, j, impliedK);
  }

  /** Returns a cell, or its first component. */
  public short get(int i, int j, int k) {
    return load(memory, denseAddress(readX, readY, readZ, i, j, k, Short.BYTES));
  }

  /** Returns one component of a cell. */
  public final short get(int i, int j, int k, int component) {
    FieldBuffer in = memory;
    long offset = readOffset(i, j, k, component);
    return unchecked
        ? load(in, in.address + offset)
        : in.segmentToRead(offset).get(JAVA_SHORT_UNALIGNED, offset);
  }

  /** Sets a cell of a field that has only the axis x. */
  public final void set(int i, short value) {
    set(i, impliedJ, impliedK, value);
  }

  /** Sets a cell of a field that has no axis z. */
  public final void set(int i, int j, short value) {
    set(i, j, impliedK, value);
  }

  /** Sets a cell, or its first component. */
  public void set(int i, int j, int k, short value) {
    store(memory, denseAddress(writeX, writeY, writeZ, i, j, k, Short.BYTES), value);
  }

  /** Sets one component of a cell. */
  public final void set(int i, int j, int k, int component, short value) {
    FieldBuffer in = memory;
    long offset = writeOffset(i, j, k, component);
    if (unchecked) {
      store(in, in.address + offset, value);
    } else {
      in.segmentToWrite(offset).set(JAVA_SHORT_UNALIGNED, offset, value);
    }
  }

  private static short load(FieldBuffer in, long at) {
    try {
      return (short) Raw.inlinedLate(GET).invokeExact(at);
    } catch (Throwable t) {
      throw Raw.unexpected(t);
    } finally {
      Reference.reachabilityFence(in);
    }
  }

  private static void store(FieldBuffer in, long at, short value) {
    try {
      Raw.inlinedLate(SET).invokeExact(at, value);
    } catch (Throwable t) {
      throw Raw.unexpected(t);
    } finally {
      Reference.reachabilityFence(in);
    }
  }

  /** A field that is not {@linkplain GridField#isDense dense}. */
  private static final class General extends ShortField {
    General(Grid grid, FieldStorage storage) {
      super(grid, storage);
    }

    @Override
    public short get(int i, int j, int k) {
      return get(i, j, k, 0);
    }

    @Override
    public void set(int i, int j, int k, short value) {
      set(i, j, k, 0, value);
    }
  }
}
