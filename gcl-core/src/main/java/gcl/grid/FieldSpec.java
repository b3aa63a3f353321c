package gcl.grid;

import gcl.device.DeviceMemory;
import gcl.geometry.Axis;
import gcl.geometry.Halo;
import gcl.kernel.Access;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import gcl.route.Shape;
import gcl.route.Storage;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The description of a field, from {@link Grid#field}. It is immutable: each method returns a copy,
 * and the last call, such as {@link #doubles}, creates the field.
 *
 * <p>By default a field has all axes of its grid with x fastest, the grid's halo, no padding and
 * one value to a cell. Its memory is the grid's: zeroed, off the heap, on huge pages where the
 * system offers them, and near the core of the rank that creates it.
 */
public final class FieldSpec {
  private final Grid grid;
  private final String name;
  private final List<Axis> axes;
  private final Halo halo;
  private final Halo padding;
  private final int components;
  private final @Nullable MemorySegment memory;

  FieldSpec(Grid grid, String name) {
    this(
        grid,
        Objects.requireNonNull(name),
        grid.decomposition().axes(),
        grid.halo(),
        Halo.NONE,
        1,
        null);
  }

  private FieldSpec(
      Grid grid,
      String name,
      List<Axis> axes,
      Halo halo,
      Halo padding,
      int components,
      @Nullable MemorySegment memory) {
    this.grid = grid;
    this.name = name;
    this.axes = axes;
    this.halo = halo;
    this.padding = padding;
    this.components = components;
    this.memory = memory;
  }

  /**
   * Names the axes that the field has, fastest first. With fewer than the grid, as for a surface,
   * the ranks along a missing axis each hold their own values, and exchange none with each other.
   */
  public FieldSpec axes(Axis... fastestFirst) {
    List<Axis> chosen = List.of(fastestFirst);
    if (!grid.decomposition().axes().containsAll(chosen)) {
      throw refusal(
          "cannot have the axes %s; choose among the grid's, %s"
              .formatted(chosen, grid.decomposition().axes()));
    }
    return new FieldSpec(grid, name, chosen, halo, padding, components, memory);
  }

  /** Gives the field this many ghost lines on every side. */
  public FieldSpec halo(int width) {
    return halo(Halo.of(width));
  }

  /** Gives the field these ghost lines. */
  public FieldSpec halo(Halo widths) {
    return new FieldSpec(grid, name, axes, widths, padding, components, memory);
  }

  /** Leaves unused lines beyond the ghosts. Ranks may pad differently. */
  public FieldSpec padding(Halo lines) {
    return new FieldSpec(grid, name, axes, halo, lines, components, memory);
  }

  /**
   * Sets the halo and the padding of one axis by GCL's five numbers.
   *
   * @param minus the ghost lines below
   * @param plus the ghost lines above
   * @param begin the position in memory of the first owned cell, from 0
   * @param end that of the last owned cell
   * @param total the length of the axis in memory
   */
  public FieldSpec extent(Axis axis, int minus, int plus, int begin, int end, int total) {
    int owned = grid.owned().size(axis);
    if (end - begin + 1L != owned || begin < minus || total < end + 1L + plus) {
      throw refusal(
          ("cannot have the extent (%d, %d, %d, %d, %d) in %s; begin to end must span the %d owned"
                  + " cells, with room for the ghosts on both sides")
              .formatted(minus, plus, begin, end, total, axis, owned));
    }
    return halo(halo.with(axis, minus, plus))
        .padding(padding.with(axis, begin - minus, total - end - 1 - plus));
  }

  /** Gives each cell this many adjacent values, such as the three of a velocity. */
  public FieldSpec components(int count) {
    return new FieldSpec(grid, name, axes, halo, padding, count, memory);
  }

  /** Returns the layout described so far. Its length is what memory for the field must hold. */
  public Layout layout() {
    return new Layout(grid.owned(), halo, padding, axes, components);
  }

  /**
   * Puts the field at the start of the user's memory, whose contents are kept. The user owns it and
   * keeps it alive, and may index it directly as {@link #layout} says.
   */
  public FieldSpec in(MemorySegment segment) {
    return new FieldSpec(
        grid, name, axes, halo, padding, components, Objects.requireNonNull(segment));
  }

  /** Puts the field in the user's array. See {@link #in(MemorySegment)}. */
  public FieldSpec in(double[] array) {
    return in(MemorySegment.ofArray(array));
  }

  /** Puts the field in the user's array. See {@link #in(MemorySegment)}. */
  public FieldSpec in(float[] array) {
    return in(MemorySegment.ofArray(array));
  }

  /** Puts the field in the user's array. See {@link #in(MemorySegment)}. */
  public FieldSpec in(long[] array) {
    return in(MemorySegment.ofArray(array));
  }

  /** Puts the field in the user's array. See {@link #in(MemorySegment)}. */
  public FieldSpec in(int[] array) {
    return in(MemorySegment.ofArray(array));
  }

  /** Puts the field in the user's array. See {@link #in(MemorySegment)}. */
  public FieldSpec in(short[] array) {
    return in(MemorySegment.ofArray(array));
  }

  /** Puts the field in the user's array. See {@link #in(MemorySegment)}. */
  public FieldSpec in(byte[] array) {
    return in(MemorySegment.ofArray(array));
  }

  /** Creates a field of {@code double} values. */
  public DoubleField doubles() {
    return create(ScalarType.DOUBLE, DoubleField::of);
  }

  /** Creates a field of {@code float} values. */
  public FloatField floats() {
    return create(ScalarType.FLOAT, FloatField::of);
  }

  /** Creates a field of {@code long} values. */
  public LongField longs() {
    return create(ScalarType.LONG, LongField::of);
  }

  /** Creates a field of {@code int} values. */
  public IntField ints() {
    return create(ScalarType.INT, IntField::of);
  }

  /** Creates a field of {@code short} values. */
  public ShortField shorts() {
    return create(ScalarType.SHORT, ShortField::of);
  }

  /** Creates a field of {@code byte} values. */
  public ByteField bytes() {
    return create(ScalarType.BYTE, ByteField::of);
  }

  /** Creates a field of zeros in a device's memory. */
  public DeviceField on(Device device, ScalarType type) {
    return create(device, type, () -> device.accelerator.allocate(subject(), type, layout()));
  }

  /**
   * Creates a field at the start of the user's buffer on a device, whose contents are kept. The
   * user owns it, and frees it only after the field is closed.
   *
   * @param buffer JOCL's {@code cl_mem} or JCuda's {@code CUdeviceptr}, of the device's context
   */
  public DeviceField on(Device device, ScalarType type, Object buffer) {
    Objects.requireNonNull(buffer);
    return create(device, type, () -> device.accelerator.wrap(subject(), type, layout(), buffer));
  }

  private DeviceField create(Device device, ScalarType type, Supplier<DeviceMemory> source) {
    grid.home().requireOpen();
    if (memory != null) {
      throw refusal("cannot lie both in host memory and on a device; leave out in()");
    }
    var shape = new Shape(type, layout(), Access.NONE);
    var field = new DeviceField(grid, new Storage(grid.home(), name, shape, source.get()), device);
    grid.home().own(field, field::close);
    return field;
  }

  private <F extends GridField> F create(ScalarType type, BiFunction<Grid, Storage, F> kind) {
    grid.home().requireOpen();
    var source = new FieldMemory(grid.home(), name, type, layout(), this::refusal);
    F field = kind.apply(grid, memory == null ? source.allocate() : source.wrap(memory));
    grid.home().own(field, field::close);
    return field;
  }

  private IllegalArgumentException refusal(String cause) {
    return new IllegalArgumentException(subject() + " " + cause);
  }

  private String subject() {
    return "rank %d: field \"%s\"".formatted(grid.communicator().rank(), name);
  }
}
