package gcl.grid;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static java.util.Objects.checkIndex;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Points;
import gcl.internal.field.AccessBounds;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.FieldBuffer;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.IndexSpace;
import gcl.internal.kernel.Raw;
import gcl.internal.topology.CartesianPartition;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rank's values on a grid: its owned cells and their ghosts.
 *
 * <p>Indices are global. Ghosts continue them, so on a periodic axis of {@code n} cells the images
 * lie at {@code -1} and {@code n}. An axis that the field lacks has the one index 0. Any other
 * index throws {@link IndexOutOfBoundsException}, and a closed field {@link IllegalStateException};
 * so does touching the cells that an exchange is moving between its {@code begin} and {@code end}.
 * The JIT moves these checks out of a loop. Threads may read and write different cells at once.
 */
public abstract sealed class GridField implements DistributedField
    permits DoubleField,
        FloatField,
        LongField,
        IntField,
        ShortField,
        ByteField,
        UnsignedShortField,
        UnsignedByteField,
        DeviceField {
  /** As a mask this shows the JIT that an offset in a row fits an x86 or Arm addressing mode. */
  private static final int LONGEST_DENSE_ROW = (1 << 27) - 1;

  /** An index that no field has, which stands for one that the solver has left out. */
  private static final int LEFT_OUT = Integer.MIN_VALUE;

  final FieldStorage storage;
  final boolean unchecked;

  // What the accessors that take fewer indices pass for the others.
  final int impliedJ;
  final int impliedK;

  // What the accessors work on now, as AccessBounds describes it. They read only these words and
  // make as few calls as they can, because the JIT inlines only so much into one loop.
  FieldBuffer memory;

  /** The address that the cell (0, 0, 0) would have in the library's own memory. */
  private long cellZero;

  long readX;
  long readY;
  long readZ;
  long writeX;
  long writeY;
  long writeZ;

  private final Grid grid;
  private final IndexSpace points;
  private final Box interior;
  private final List<Box> rim;

  // The layout again, in bytes and in fields that the JIT can keep in registers.

  private final long origin;
  private final long strideX;
  private final long strideY;
  private final long strideZ;
  private final int valueBytes;
  private final int components;
  private final long componentBytes;

  /** Those of a sparse grid, which the accessors' indices then name. */
  private final @Nullable ActiveCells active;

  GridField(Grid grid, FieldStorage storage) {
    Layout layout = storage.signature().layout();
    this.grid = grid;
    this.storage = storage;
    IndexSpace space = storage.gridState().space();
    IndexSpace cells = space.at(new Points(Set.of(), layout.points().levels()));
    points = space.at(layout.points());
    interior =
        layout
            .owned()
            .intersect(CartesianPartition.onAxes(cells.interior(layout.halo()), layout.axes()));
    rim = layout.owned().without(interior);
    unchecked = !storage.signature().access().checked();

    valueBytes = storage.signature().type().bytes();
    components = layout.components();
    componentBytes = layout.componentStride() * valueBytes;
    active = space.activeCells().orElse(null);
    List<Axis> indexed = active == null ? layout.axes() : active.axes();

    strideX = layout.stride(X) * valueBytes;
    strideY = layout.stride(Y) * valueBytes;
    strideZ = layout.stride(Z) * valueBytes;
    origin = layout.origin() * valueBytes;
    impliedJ = indexed.contains(Y) ? LEFT_OUT : 0;
    impliedK = indexed.contains(Z) ? LEFT_OUT : 0;
    memory = storage.serve(new Updates());
  }

  /**
   * Returns the grid that owns this field. For a field of a {@link Mesh} that is the mesh's own,
   * whose boxes hold this rank's local indices, and which has no decomposition.
   */
  public final Grid grid() {
    return grid;
  }

  @Override
  public final String name() {
    return storage.name();
  }

  @Override
  public final ScalarType type() {
    return storage.signature().type();
  }

  /** Returns where each cell lies in {@link #segment}, or in the array that the field is in. */
  public final Layout layout() {
    return storage.signature().layout();
  }

  /** Returns the axes along which the field's points lie between the cells, in order. */
  public final Set<Axis> staggered() {
    return layout().staggered();
  }

  /**
   * Returns who owns which of its points: the grid's, unless the field is staggered or has levels
   * of its own. A field of a mesh throws.
   */
  public final Decomposition decomposition() {
    return global("decomposition");
  }

  /** Returns the field's points on all ranks together, without ghosts. A field of a mesh throws. */
  public final Box domain() {
    return CartesianPartition.onAxes(global("domain").domain(), layout().axes());
  }

  /** Returns this rank's share of the {@link #domain}. */
  public final Box owned() {
    return layout().owned();
  }

  /**
   * Returns the owned points at which a stencil as wide as the field's halo meets no ghost, of this
   * field or of one that is staggered otherwise. On a mesh it is empty.
   */
  public final Box interior() {
    return interior;
  }

  /** Returns the other owned points, as boxes that do not overlap. */
  public final List<Box> rim() {
    return rim;
  }

  /** Returns the owned cells with their ghosts. */
  public final Box allocated() {
    return layout().allocated();
  }

  /**
   * Returns the field's memory, laid out as {@link #layout} says. Ask again after a {@link #swap}.
   * Once the field is closed, the grid's memory has no set contents.
   *
   * @throws IllegalArgumentException for a field on a device
   */
  public final MemorySegment segment() {
    storage.requireOpen();
    if (storage.signature().onDevice()) {
      throw new IllegalArgumentException(
          storage
              + " is on a device; "
              + (this instanceof DeviceField
                  ? "download it to the host"
                  : "use get() and set(), or leave out accelerated()"));
    }
    return storage.segment();
  }

  /**
   * Trades all values, ghosts included, with a field of the same grid, type, layout and kind of
   * memory. This is how a solver makes the next step's values the current ones: each field keeps
   * its name and boundaries, so exchanges, files and checkpoints follow. Every rank calls it, and
   * none waits for another.
   *
   * <p>Nothing is copied, as the fields trade their memory. So two fields in the user's arrays
   * trade those arrays, and two on a device trade their handles.
   *
   * @throws IllegalStateException if either is in an exchange that has begun and not ended
   */
  public final void swap(GridField other) {
    storage.swap(other.storage);
  }

  /**
   * Gives the grid's memory back before the grid closes. A user's memory is left as it is.
   *
   * @throws IllegalStateException if the field is in an exchange that has begun and not ended
   */
  @Override
  public final void close() {
    storage.close();

    storage.gridState().disown(this);
  }

  @Override
  public final String toString() {
    return "field \"%s\" (%s)".formatted(name(), storage.signature());
  }

  /**
   * Returns whether cells along x are adjacent in the grid's own memory, as they are by default.
   * Knowing that stride makes a stencil as fast as on an array. Other fields get a subclass rather
   * than a flag because the JIT profiles classes at each call site, so they slow no other loop.
   */
  static boolean isDense(FieldStorage storage) {
    Layout layout = storage.signature().layout();
    return !storage.signature().access().checked()
        && layout.axes().getFirst() == X
        && layout.components() == 1
        && storage.gridState().space().activeCells().isEmpty()
        && layout.allocated().size(X) <= LONGEST_DENSE_ROW;
  }

  /** Returns the address of a cell of a dense field, whose values have this constant size. */
  final long denseAddress(long xs, long ys, long zs, int i, int j, int k, long bytes) {
    try {
      checkIndex(k - (int) (zs >> 32), (int) zs);
      checkIndex(j - (int) (ys >> 32), (int) ys);
      long row = cellZero + k * strideZ + j * strideY + (xs >> 32) * bytes;
      return Raw.inBounds(row)
          + checkIndex(i - (int) (xs >> 32), (int) xs & LONGEST_DENSE_ROW) * bytes;
    } catch (IndexOutOfBoundsException _) {
      throw outside(i, j, k, 0);
    }
  }

  /** Returns the byte offset of a value that is to be read, in any field. */
  final long readOffset(int i, int j, int k, int component) {
    if (active == null) {
      return offset(readX, readY, readZ, i, j, k, component);
    }
    int index = activeIndex(active, i, j, k);
    return index == active.absent()
        ? origin + index * strideX + checkIndex(component, components) * componentBytes
        : offset(readX, readY, readZ, index, 0, 0, component);
  }

  /** Does the same for one that is to be written. */
  final long writeOffset(int i, int j, int k, int component) {
    if (active == null) {
      return offset(writeX, writeY, writeZ, i, j, k, component);
    }
    int index = activeIndex(active, i, j, k);
    if (index == active.absent()) {
      throw new IndexOutOfBoundsException(
          "%s cannot set the inactive cell (%d, %d, %d); visit the active ones with the sparse grid's forEach"
              .formatted(storage, i, j, k));
    }
    return offset(writeX, writeY, writeZ, index, 0, 0, component);
  }

  /** A single index is a local one. */
  private int activeIndex(ActiveCells cells, int i, int j, int k) {
    storage.requireOpen();
    if (j != LEFT_OUT && k == LEFT_OUT) {
      throw new IndexOutOfBoundsException(
          storage
              + " is on a sparse grid of three axes; give three global indices, or a local one");
    }
    return j == LEFT_OUT ? checkIndex(i, cells.size()) : cells.index(i, j, k);
  }

  private long offset(long xs, long ys, long zs, int i, int j, int k, int component) {
    try {
      checkIndex(k - (int) (zs >> 32), (int) zs);
      checkIndex(j - (int) (ys >> 32), (int) ys);
      checkIndex(i - (int) (xs >> 32), (int) xs);
      return origin
          + k * strideZ
          + j * strideY
          + i * strideX
          + checkIndex(component, components) * componentBytes;
    } catch (IndexOutOfBoundsException _) {
      throw outside(i, j, k, component);
    }
  }

  private Decomposition global(String call) {
    return points
        .global()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "%s is on a mesh or a sparse grid, and has no %s; ask the Mesh or the SparseGrid"
                        .formatted(storage, call)));
  }

  private RuntimeException outside(int i, int j, int k, int component) {
    storage.requireOpen();
    if (j == LEFT_OUT || k == LEFT_OUT) {
      return new IndexOutOfBoundsException(
          "%s has the axes %s but got no index in %s; give x first, and 0 for an axis that it lacks"
              .formatted(storage, layout().axes(), j == LEFT_OUT ? Y : Z));
    }
    if (!allocated().contains(i, j, k)) {
      return new IndexOutOfBoundsException(
          "%s has no cell (%d, %d, %d); indices are global, and with its ghosts it covers %s"
              .formatted(storage, i, j, k, allocated()));
    }
    if (component < 0 || component >= components) {
      return new IndexOutOfBoundsException(
          "%s has components 0 to %d, not %d".formatted(storage, components - 1, component));
    }
    storage.requireNoRedistribution("get() or set()");
    boolean owned = owned().contains(i, j, k);
    return new IllegalStateException(
        ("%s was touched between begin() and end(), in the %s (%d, %d, %d), which its exchange"
                + " holds; %s meanwhile")
            .formatted(
                storage,
                owned ? "owned cell" : "ghost",
                i,
                j,
                k,
                owned
                    ? "touch only the cells of its interior(), or another field,"
                    : "keep to interior()"));
  }

  /** Hears of a swap, of closing, and of each exchange that begins or ends. */
  private final class Updates implements FieldStorage.Accessors {
    @Override
    public void moveTo(FieldBuffer backing) {
      memory = backing;
      cellZero = backing.address + origin;
    }

    @Override
    public void allow(AccessBounds readable, AccessBounds writable) {
      readX = readable.x();
      readY = readable.y();
      readZ = readable.z();
      writeX = writable.x();
      writeY = writable.y();
      writeZ = writable.z();
    }

    @Override
    public void narrow(AccessBounds readable, AccessBounds writable) {
      readX = AccessBounds.intersect(readX, readable.x());
      readY = AccessBounds.intersect(readY, readable.y());
      readZ = AccessBounds.intersect(readZ, readable.z());
      writeX = AccessBounds.intersect(writeX, writable.x());
      writeY = AccessBounds.intersect(writeY, writable.y());
      writeZ = AccessBounds.intersect(writeZ, writable.z());
    }
  }
}
