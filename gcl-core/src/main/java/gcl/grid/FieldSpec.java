package gcl.grid;

import static java.util.stream.Collectors.toUnmodifiableSet;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.IndexSpace;
import gcl.internal.kernel.Access;
import gcl.internal.plan.BoundarySet;
import gcl.internal.spi.Accelerator;
import gcl.internal.spi.DeviceMemory;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The description of a field, from {@link Grid#field}. It is immutable: each method returns a copy,
 * and the last call, such as {@link #doubles}, creates the field.
 *
 * <p>By default a field has all axes of its grid with x fastest, the grid's halo, no padding, no
 * boundary and one value to a cell. Its memory is the grid's: zeroed, off the heap, on huge pages
 * where the system offers them, and near the core of the rank that creates it. On an {@linkplain
 * GridSpec#accelerated accelerated} grid it is the device's.
 */
public final class FieldSpec {
  private final Grid grid;
  private final String name;

  // Set only on a new copy, before it is returned.
  private List<Axis> namedAxes = List.of();
  private Set<Axis> withExtent = Set.of();
  private Set<Axis> staggered = Set.of();
  private OptionalInt levels = OptionalInt.empty();
  private Halo halo;
  private Halo padding;
  private int components = 1;
  private boolean isPlanar;
  private List<Axis> vector = List.of();
  private BoundarySpec boundarySpec = BoundarySpec.NONE;
  private double fillValue;
  private @Nullable MemorySegment memory;

  FieldSpec(Grid grid, String name) {
    this.grid = grid;
    this.name = Objects.requireNonNull(name);

    this.halo = grid.halo();
    this.padding = space().activeCells().map(ActiveCells::padding).orElse(Halo.NONE);
  }

  /**
   * Names the axes that the field has, fastest first, after those of earlier calls. With fewer than
   * the grid, as for a surface, the ranks along a missing axis each hold a copy, and exchange
   * nothing with each other. Sums, gathers and files refuse copies that differ, and {@code
   * Global.combineCopies} reduces them into another field.
   */
  public FieldSpec axes(Axis... fastestFirst) {
    if (space().activeCells().isPresent()) {
      throw sparseRefusal();
    }
    List<Axis> chosen = Stream.concat(namedAxes.stream(), Stream.of(fastestFirst)).toList();
    if (fastestFirst.length == 0) {
      throw refusal("cannot have the axes []; name at least one");
    }
    if (!space().axes().containsAll(chosen)) {
      throw refusal(
          "cannot have the axes %s; choose among the grid's, %s".formatted(chosen, space().axes()));
    }
    return with(copy -> copy.namedAxes = chosen);
  }

  /**
   * Puts the field's points between the cells along these axes and those of earlier calls: one axis
   * gives faces, and all give nodes. Point {@code i} lies just below cell {@code i}, and has its
   * owner. An axis of {@code n} cells has {@code n} points if it is periodic; if not it has {@code
   * n + 1}, and the last goes with the last cell.
   */
  public FieldSpec staggered(Axis... along) {
    for (Axis axis : along) {
      if (withExtent.contains(axis) && !staggered.contains(axis)) {
        throw refusal(
            "cannot be staggered in %s after its extent is given; call staggered() first"
                .formatted(axis));
      }
    }
    return with(copy -> copy.staggered = union(staggered, along));
  }

  /**
   * Gives the field its own number of cells in z, as soil has beside the air above it. If the grid
   * is split in z, they are split evenly over the same ranks.
   */
  public FieldSpec levels(int count) {
    if (space().activeCells().isPresent()) {
      throw sparseRefusal();
    }
    if (!space().axes().contains(Axis.Z)) {
      throw refusal("cannot have levels, as its grid has no axis z; give it components() instead");
    }
    if (count < 1) {
      throw refusal("cannot have %d levels; give at least 1".formatted(count));
    }
    if (withExtent.contains(Axis.Z)) {
      throw refusal("cannot be given levels after its extent in z; call levels() first");
    }
    return with(copy -> copy.levels = OptionalInt.of(count));
  }

  /** Gives the field this many ghost lines on every side. */
  public FieldSpec halo(int width) {
    return halo(Halo.of(width));
  }

  /** Gives the field these ghost lines. */
  public FieldSpec halo(Halo widths) {
    return with(copy -> copy.halo = widths);
  }

  /** Leaves unused lines beyond the ghosts. Ranks may pad differently. */
  public FieldSpec padding(Halo lines) {
    return with(copy -> copy.padding = lines);
  }

  /**
   * Sets the halo and the padding of one axis by GCL's five numbers. They count the field's points,
   * so {@link #staggered} and {@link #levels} come first.
   *
   * @param minus the ghost lines below
   * @param plus the ghost lines above
   * @param begin the position in memory of the first owned cell, from 0
   * @param end that of the last owned cell
   * @param total the length of the axis in memory
   */
  public FieldSpec extent(Axis axis, int minus, int plus, int begin, int end, int total) {
    int owned = owned().size(axis);
    if (end - begin + 1L != owned || begin < minus || total < end + 1L + plus) {
      throw refusal(
          ("cannot have the extent (%d, %d, %d, %d, %d) in %s; begin to end must span the %d owned"
                  + " cells, with room for the ghosts on both sides")
              .formatted(minus, plus, begin, end, total, axis, owned));
    }
    return halo(halo.with(axis, minus, plus))
        .padding(padding.with(axis, begin - minus, total - end - 1 - plus))
        .with(copy -> copy.withExtent = union(withExtent, axis));
  }

  /** Gives each cell this many adjacent values, such as the three of a velocity. */
  public FieldSpec components(int count) {
    return with(copy -> copy.components = count);
  }

  /**
   * Puts each of the {@link #components} in a plane of its own, as if it were a field. Stencils
   * then run as vector code, and exchange each component only in the directions that it is read in.
   */
  public FieldSpec planar() {
    return with(copy -> copy.isPlanar = true);
  }

  /**
   * Makes the field the component of a vector along an axis, so that it turns with the edges of the
   * grid. Across a fold or a pole, those along x and y change sign. Where a seam between tiles
   * swaps axes, it also needs its {@linkplain BlockGrid#partners partners}.
   *
   * @param along one axis, or one for each of the {@link #components}
   */
  public FieldSpec vector(Axis... along) {
    if (along.length == 0) {
      throw refusal("cannot be a vector along no axis; name one");
    }
    return with(copy -> copy.vector = List.of(along));
  }

  /**
   * Gives the field this boundary on every side that is not joined to another. A call that names an
   * axis overrides it.
   */
  public FieldSpec boundary(Boundary everywhere) {
    return with(
        copy ->
            copy.boundarySpec =
                new BoundarySpec(
                    boundarySpec.named(),
                    Objects.requireNonNull(everywhere),
                    boundarySpec.ofTiles()));
  }

  /** Gives the field this boundary at both ends of an axis. */
  public FieldSpec boundary(Axis axis, Boundary both) {
    return boundary(axis, both, both);
  }

  /**
   * Gives the field boundaries below and above an axis that is not periodic. Every exchange applies
   * them: first x, then y and z, each to the ghosts that the earlier ones have set, which settles
   * edges and corners. They are part of the field's shape, so one that takes its place in an
   * exchange has the same.
   */
  public FieldSpec boundary(Axis axis, Boundary minus, Boundary plus) {
    return with(copy -> copy.boundarySpec = boundarySpec.with(axis, minus, plus));
  }

  /**
   * Gives one tile of a {@link BlockGrid} boundaries of its own along an axis, such as an inflow.
   * Make this call for the field's part on every block, whatever its tile.
   */
  public FieldSpec boundary(int tile, Axis axis, Boundary minus, Boundary plus) {
    int tiles = space().blocks().map(blocks -> blocks.tiles().size()).orElse(1);
    if (tile < 0 || tile >= tiles) {
      throw refusal(
          "cannot have a boundary on tile %d; count the tiles from 0 to %d"
              .formatted(tile, tiles - 1));
    }
    return with(copy -> copy.boundarySpec = boundarySpec.with(tile, axis, minus, plus));
  }

  /**
   * Sets the value that stands for the cells which a {@link Mask} has left without a rank. Ghosts
   * that face those get it at each exchange, and so do files and gathers. On a sparse grid it is
   * the value of every inactive cell. The default is 0.
   */
  public FieldSpec fillValue(double value) {
    return with(copy -> copy.fillValue = value);
  }

  /** Returns the grid, or the block, that the field is to lie on. */
  public Grid grid() {
    return grid;
  }

  /** Returns the layout described so far. Its length is what memory for the field must hold. */
  public Layout layout() {
    List<Axis> axes = namedAxes.isEmpty() ? space().axes() : namedAxes;
    var layout =
        new Layout(owned(), halo, padding, axes, new Points(staggered, levels), components);
    return isPlanar ? layout.planar() : layout;
  }

  /**
   * Puts the field at the start of the user's memory, whose contents are kept. The user owns it and
   * keeps it alive, and may index it directly as {@link #layout} says.
   */
  public FieldSpec in(MemorySegment segment) {
    return with(copy -> copy.memory = Objects.requireNonNull(segment));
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

  /** Creates a field of values from 0 to 65,535, which in the user's array lie in shorts. */
  public UnsignedShortField unsignedShorts() {
    return create(ScalarType.UNSIGNED_SHORT, UnsignedShortField::of);
  }

  /** Creates a field of values from 0 to 255, which in the user's array lie in bytes. */
  public UnsignedByteField unsignedBytes() {
    return create(ScalarType.UNSIGNED_BYTE, UnsignedByteField::of);
  }

  /** Creates a field of a type that is known only when the program runs. */
  public GridField of(ScalarType type) {
    return switch (type) {
      case DOUBLE -> doubles();
      case FLOAT -> floats();
      case LONG -> longs();
      case INT -> ints();
      case SHORT -> shorts();
      case BYTE -> bytes();
      case UNSIGNED_SHORT -> unsignedShorts();
      case UNSIGNED_BYTE -> unsignedBytes();
    };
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
    grid.gridState().requireOpen();
    if (memory != null) {
      throw refusal("cannot lie both in host memory and on a device; leave out in()");
    }
    return adopt(new DeviceField(grid, onDevice(type, source), device));
  }

  private <F extends GridField> F create(ScalarType type, BiFunction<Grid, FieldStorage, F> kind) {
    grid.gridState().requireOpen();
    Optional<Accelerator> device = grid.gridState().device();
    if (memory == null && device.isPresent()) {
      return adopt(
          kind.apply(grid, onDevice(type, () -> device.get().allocate(subject(), type, layout()))));
    }
    var source =
        new FieldMemory(grid.gridState(), name, access -> signature(type, access), this::refusal);
    return adopt(kind.apply(grid, memory == null ? source.allocate() : source.wrap(memory)));
  }

  private FieldStorage onDevice(ScalarType type, Supplier<DeviceMemory> source) {
    return new FieldStorage(grid.gridState(), name, signature(type, Access.NONE), source.get());
  }

  private FieldSignature signature(ScalarType type, Access access) {
    Layout layout = layout();
    if (!BoundarySpec.holds(type, fillValue)) {
      throw refusal(
          "of %ss cannot have the fill value %s; give a whole number that the type holds"
              .formatted(type, fillValue));
    }
    Box reach = layout.owned().grow(grid.halo());
    if (grid.loadSpec.hasMask()
        && !reach.intersect(layout.allocated()).equals(layout.allocated())) {
      throw refusal(
          "cannot have the halo %s, as its grid's mask keeps only what the halo %s reaches; give the grid the widest halo of its fields"
              .formatted(halo, grid.halo()));
    }
    return new FieldSignature(
        type,
        layout,
        access,
        boundaries(type, access.equals(Access.NONE)),
        vector(type),
        fillValue);
  }

  private <F extends GridField> F adopt(F field) {
    grid.gridState().own(field, field::close);
    space().activeCells().ifPresent(cells -> cells.setFillValue(field.storage));
    return field;
  }

  private FieldSpec with(Consumer<FieldSpec> change) {
    var copy = new FieldSpec(grid, name);
    copy.namedAxes = namedAxes;
    copy.withExtent = withExtent;
    copy.staggered = staggered;
    copy.levels = levels;
    copy.halo = halo;
    copy.padding = padding;
    copy.components = components;
    copy.isPlanar = isPlanar;
    copy.vector = vector;
    copy.boundarySpec = boundarySpec;
    copy.fillValue = fillValue;
    copy.memory = memory;
    change.accept(copy);
    return copy;
  }

  private IllegalArgumentException sparseRefusal() {
    return refusal(
        "is on a sparse grid, and so has one value or several in each active cell; leave out axes(), levels(), halo(), staggered(), vector() and boundary()");
  }

  private BoundarySet boundaries(ScalarType type, boolean onDevice) {
    if (space().global().isPresent()) {
      return boundarySpec.boundaries(
          grid.decomposition(), new BoundarySpec.Target(layout(), type, onDevice, this::refusal));
    }
    if (space().activeCells().isPresent()) {
      if (!staggered.isEmpty()
          || !boundarySpec.equals(BoundarySpec.NONE)
          || !vector.isEmpty()
          || !halo.equals(grid.halo())) {
        throw sparseRefusal();
      }
    } else if (!staggered.isEmpty() || !boundarySpec.equals(BoundarySpec.NONE)) {
      throw refusal(
          "is on a mesh, which has no faces or sides; leave out staggered() and boundary()");
    }
    return BoundarySet.NONE;
  }

  private List<Axis> vector(ScalarType type) {
    if (!vector.isEmpty() && type.isUnsigned()) {
      throw refusal(
          "of %ss cannot be a vector, which changes sign; use a signed type".formatted(type));
    }
    if (vector.size() > 1 && vector.size() != components) {
      throw refusal(
          "has %d component(s) but is a vector along %s; give one axis, or one for each"
              .formatted(components, vector));
    }
    return vector.size() == 1 ? Collections.nCopies(components, vector.getFirst()) : vector;
  }

  private static Set<Axis> union(Set<Axis> axes, Axis... more) {
    return Stream.concat(axes.stream(), Stream.of(more)).collect(toUnmodifiableSet());
  }

  private Box owned() {
    return space().at(new Points(staggered, levels)).owned();
  }

  private IndexSpace space() {
    return grid.gridState().space();
  }

  private IllegalArgumentException refusal(String cause) {
    return new IllegalArgumentException(subject() + " " + cause);
  }

  private String subject() {
    return "rank %d: field \"%s\"".formatted(grid.communicator().rank(), name);
  }
}
