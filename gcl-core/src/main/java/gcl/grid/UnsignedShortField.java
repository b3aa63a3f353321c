package gcl.grid;

import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.internal.field.FieldBuffer;
import gcl.internal.field.FieldStorage;
import gcl.internal.kernel.Raw;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;

/**
 * A field of unsigned shorts, from 0 to 65,535. {@code set} keeps the low bits of a value, as a
 * cast does. {@link GridField} says how cells are indexed.
 */
public sealed class UnsignedShortField extends GridField {
  private static final MethodHandle GET = Raw.getter(JAVA_SHORT_UNALIGNED);
  private static final MethodHandle SET = Raw.setter(JAVA_SHORT_UNALIGNED);

  private UnsignedShortField(Grid grid, FieldStorage storage) {
    super(grid, storage);
  }

  static UnsignedShortField of(Grid grid, FieldStorage storage) {
    return isDense(storage) ? new UnsignedShortField(grid, storage) : new General(grid, storage);
  }

  /** Returns a cell of a field that has only the axis x. */
  public final int get(int i) {
    return get(i, impliedJ, impliedK);
  }

  /** Returns a cell of a field that has no axis z. */
  public final int get(int i, int j) {
    return get(i, j, impliedK);
  }

  /** Returns a cell, or its first component. */
  public int get(int i, int j, int k) {
    return load(memory, denseAddress(readX, readY, readZ, i, j, k, Short.BYTES));
  }

  /** Returns one component of a cell. */
  public final int get(int i, int j, int k, int component) {
    FieldBuffer in = memory;
    long offset = readOffset(i, j, k, component);
    return unchecked
        ? load(in, in.address + offset)
        : Short.toUnsignedInt(in.segmentToRead(offset).get(JAVA_SHORT_UNALIGNED, offset));
  }

  /** Sets a cell of a field that has only the axis x. */
  public final void set(int i, int value) {
    set(i, impliedJ, impliedK, value);
  }

  /** Sets a cell of a field that has no axis z. */
  public final void set(int i, int j, int value) {
    set(i, j, impliedK, value);
  }

  /** Sets a cell, or its first component. */
  public void set(int i, int j, int k, int value) {
    store(memory, denseAddress(writeX, writeY, writeZ, i, j, k, Short.BYTES), value);
  }

  /** Sets one component of a cell. */
  public final void set(int i, int j, int k, int component, int value) {
    FieldBuffer in = memory;
    long offset = writeOffset(i, j, k, component);
    if (unchecked) {
      store(in, in.address + offset, value);
    } else {
      in.segmentToWrite(offset).set(JAVA_SHORT_UNALIGNED, offset, (short) value);
    }
  }

  private static int load(FieldBuffer in, long at) {
    try {
      return Short.toUnsignedInt((short) Raw.inlinedLate(GET).invokeExact(at));
    } catch (Throwable t) {
      throw Raw.unexpected(t);
    } finally {
      Reference.reachabilityFence(in);
    }
  }

  private static void store(FieldBuffer in, long at, int value) {
    try {
      Raw.inlinedLate(SET).invokeExact(at, (short) value);
    } catch (Throwable t) {
      throw Raw.unexpected(t);
    } finally {
      Reference.reachabilityFence(in);
    }
  }

  /** A field that is not {@linkplain GridField#isDense dense}. */
  private static final class General extends UnsignedShortField {
    General(Grid grid, FieldStorage storage) {
      super(grid, storage);
    }

    @Override
    public int get(int i, int j, int k) {
      return get(i, j, k, 0);
    }

    @Override
    public void set(int i, int j, int k, int value) {
      set(i, j, k, 0, value);
    }
  }
}
