package gcl.grid;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import gcl.internal.field.FieldBuffer;
import gcl.internal.field.FieldStorage;
import gcl.internal.kernel.Raw;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;

/** A field of {@code float} values. {@link GridField} says how cells are indexed. */
public sealed class FloatField extends GridField {
  private static final MethodHandle GET = Raw.getter(JAVA_FLOAT_UNALIGNED);
  private static final MethodHandle SET = Raw.setter(JAVA_FLOAT_UNALIGNED);

  private FloatField(Grid grid, FieldStorage storage) {
    super(grid, storage);
  }

  static FloatField of(Grid grid, FieldStorage storage) {
    return isDense(storage) ? new FloatField(grid, storage) : new General(grid, storage);
  }

  /** Returns a cell of a field that has only the axis x. */
  public final float get(int i) {
    return get(i, impliedJ, impliedK);
  }

  /** Returns a cell of a field that has no axis z. */
  public final float get(int i, int j) {
    return get(i, j, impliedK);
  }

  /** Returns a cell, or its first component. */
  public float get(int i, int j, int k) {
    return load(memory, denseAddress(readX, readY, readZ, i, j, k, Float.BYTES));
  }

  /** Returns one component of a cell. */
  public final float get(int i, int j, int k, int component) {
    FieldBuffer in = memory;
    long offset = readOffset(i, j, k, component);
    return unchecked
        ? load(in, in.address + offset)
        : in.segmentToRead(offset).get(JAVA_FLOAT_UNALIGNED, offset);
  }

  /** Sets a cell of a field that has only the axis x. */
  public final void set(int i, float value) {
    set(i, impliedJ, impliedK, value);
  }

  /** Sets a cell of a field that has no axis z. */
  public final void set(int i, int j, float value) {
    set(i, j, impliedK, value);
  }

  /** Sets a cell, or its first component. */
  public void set(int i, int j, int k, float value) {
    store(memory, denseAddress(writeX, writeY, writeZ, i, j, k, Float.BYTES), value);
  }

  /** Sets one component of a cell. */
  public final void set(int i, int j, int k, int component, float value) {
    FieldBuffer in = memory;
    long offset = writeOffset(i, j, k, component);
    if (unchecked) {
      store(in, in.address + offset, value);
    } else {
      in.segmentToWrite(offset).set(JAVA_FLOAT_UNALIGNED, offset, value);
    }
  }

  private static float load(FieldBuffer in, long at) {
    try {
      return (float) Raw.inlinedLate(GET).invokeExact(at);
    } catch (Throwable t) {
      throw Raw.unexpected(t);
    } finally {
      Reference.reachabilityFence(in);
    }
  }

  private static void store(FieldBuffer in, long at, float value) {
    try {
      Raw.inlinedLate(SET).invokeExact(at, value);
    } catch (Throwable t) {
      throw Raw.unexpected(t);
    } finally {
      Reference.reachabilityFence(in);
    }
  }

  /** A field that is not {@linkplain GridField#isDense dense}. */
  private static final class General extends FloatField {
    General(Grid grid, FieldStorage storage) {
      super(grid, storage);
    }

    @Override
    public float get(int i, int j, int k) {
      return get(i, j, k, 0);
    }

    @Override
    public void set(int i, int j, int k, float value) {
      set(i, j, k, 0, value);
    }
  }
}
