package gcl.grid;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.GridAccess;
import gcl.internal.field.GridState;
import gcl.internal.field.IndexSpace;
import java.util.List;
import java.util.Optional;

/**
 * One rank's part of a decomposed grid. It owns its fields and exchanges, and closing it closes
 * them.
 *
 * <p>Boxes and fields use global indices, so the same loop is right on any number of ranks. A rank
 * may compute with many threads, but one at a time calls the library.
 */
public final class Grid implements AutoCloseable {
  static {
    GridAccess.install(
        new GridAccess.Members(
            field -> field.storage,
            Grid::gridState,
            state ->
                new Grid(
                    state, state.space().activeCells().map(ActiveCells::ghosts).orElse(Halo.NONE)),
            field -> field.parts,
            field -> field.partners,
            field -> field.arePartnersFrozen = true,
            grid -> grid.allBlocks,
            grid -> grid.fields,
            Mask::cells));
  }

  private final GridState gridState;
  private final Halo halo;
  private final Box owned;
  private final Box interior;
  private final List<Box> rim;

  /** Its summed mask and weights, or those of the grid that it is a block of. */
  final LoadSpec loadSpec;

  private final Optional<GridSpec> spec;

  Grid(GridState gridState, Halo halo) {
    this(gridState, halo, LoadSpec.EVEN, Optional.empty());
  }

  Grid(GridState gridState, Halo halo, LoadSpec loadSpec, Optional<GridSpec> spec) {
    this.loadSpec = loadSpec;
    this.spec = spec;
    this.gridState = gridState;
    this.halo = halo;
    this.owned = gridState.space().owned();
    this.interior = gridState.space().interior(halo);
    this.rim = owned.without(interior);
  }

  /** Starts describing a grid of one axis. */
  public static GridSpec of(int nx) {
    return new GridSpec(List.of(nx));
  }

  /** Starts describing a grid of two axes. */
  public static GridSpec of(int nx, int ny) {
    return new GridSpec(List.of(nx, ny));
  }

  /** Starts describing a grid of three axes. */
  public static GridSpec of(int nx, int ny, int nz) {
    return new GridSpec(List.of(nx, ny, nz));
  }

  /** Returns the ranks that share the grid. */
  public Communicator communicator() {
    return gridState.communicator();
  }

  /** Returns the tile that this lies on if it is a block of a {@link BlockGrid}, and else 0. */
  public int tile() {
    return gridState.space().tile();
  }

  /**
   * Returns who owns which cells. The grid of a mesh's field throws. For a block it tells how the
   * tile is cut, with the blocks in place of ranks.
   */
  public Decomposition decomposition() {
    return gridState
        .space()
        .global()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "a mesh or a sparse grid has local indices, and no decomposition; ask the Mesh or the SparseGrid"));
  }

  /**
   * Returns the device of an {@linkplain GridSpec#accelerated accelerated} grid, or nothing if its
   * fields lie on the host. A communicator's grids share it, and it closes with the last of them.
   */
  public Optional<Device> device() {
    return gridState.device().map(shared -> new Device(shared, true));
  }

  /** Returns the ghost lines that a field has unless it says otherwise. */
  public Halo halo() {
    return halo;
  }

  /** Returns this rank's cells, which may be none. */
  public Box owned() {
    return owned;
  }

  /** Returns the owned cells that a stencil as wide as the halo can update without any ghost. */
  public Box interior() {
    return interior;
  }

  /** Returns the other owned cells, as boxes that do not overlap. */
  public List<Box> rim() {
    return rim;
  }

  /**
   * Converts a global index to one that counts from this rank's first owned cell. Fields take
   * global ones.
   */
  public int toLocal(Axis axis, int global) {
    return global - owned.begin(axis);
  }

  /** Undoes {@link #toLocal}. */
  public int toGlobal(Axis axis, int local) {
    return local + owned.begin(axis);
  }

  /**
   * Opens another grid like this one, with the same mask but cut by other weights. It has no fields
   * yet, and {@code Redistribution.copyFields} fills those that it gets. Collective.
   */
  public Grid rebalanced(Weights weights) {
    return spec.orElseThrow(
            () ->
                new IllegalStateException(
                    "the %s is no whole Grid; rebalance its BlockGrid, or open another Mesh"
                        .formatted(this)))
        .weights(weights)
        .open(communicator());
  }

  /** Starts describing a field of any type, layout and memory. This is not collective. */
  public FieldSpec field(String name) {
    return new FieldSpec(this, name);
  }

  /** Allocates a field of zeros: short for {@code field(name).doubles()}. */
  public DoubleField doubles(String name) {
    return field(name).doubles();
  }

  /** Allocates a field of zeros: short for {@code field(name).floats()}. */
  public FloatField floats(String name) {
    return field(name).floats();
  }

  /**
   * Closes the grid's exchanges and fields, with no wait for other ranks.
   *
   * @throws IllegalStateException if an exchange has begun and not ended
   */
  @Override
  public void close() {
    gridState.close();
  }

  @Override
  public String toString() {
    if (gridState.space() instanceof IndexSpace.Block) {
      return "block %s of tile %d".formatted(owned, tile());
    }
    return gridState
        .space()
        .global()
        .map(cells -> "grid of " + cells)
        .orElse("grid of a mesh or a sparse grid");
  }

  GridState gridState() {
    return gridState;
  }
}
