package gcl.sparse;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Pivot;
import gcl.geometry.Points;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.FloatField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.grid.Mask;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.ElementIds;
import gcl.internal.field.GridAccess;
import gcl.internal.field.GridState;
import gcl.internal.field.IndexLists;
import gcl.internal.field.IndexSpace;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.SharedDevice;
import gcl.internal.topology.Topology;
import gcl.memory.Layout;
import java.util.Optional;

/**
 * One rank's part of a grid whose fields have only the active cells of a mask. It owns its fields
 * and exchanges, and closing it closes them.
 *
 * <p>Fields take global indices, as on any grid, and an inactive cell reads as the field's fill
 * value. A stencil covers the active cells, and may ask {@link #has} about their neighbours. A
 * single index, as in {@code u.get(n)}, is a <em>local</em> one: first the interior, then the other
 * owned cells, then the ghosts.
 *
 * {@snippet :
 * try (SparseGrid pores = SparseGrid.open(comm, Grid.of(n, n).halo(1), Mask.of(isFluid))) {
 *   DoubleField u = pores.doubles("u");
 *   DoubleField next = pores.doubles("next");
 *   pores.forEach((i, j, _) -> u.set(i, j, i + j));
 *   Stencil.of((i, j, _) -> next.set(i, j, pores.has(i - 1, j) ? u.get(i - 1, j) : u.get(i, j))).run();
 * }
 * }
 */
public final class SparseGrid implements AutoCloseable {
  /** The most cells that a field can have, and the most ghost lines. */
  private static final int MOST_CELLS = 1 << 30;

  private static final int MOST_GHOSTS = Topology.BEYOND - 1;

  private final Grid dense;
  private final ActiveCells cells;
  private final Grid list;

  private SparseGrid(Grid dense, ActiveCells cells) {
    this.dense = dense;
    this.cells = cells;
    GroupCommunicator comm = GridAccess.state(dense).communicator();
    Box all = cells.domain();
    var ids = ElementIds.agree(comm, cells.owned(), cells::id, all.toString().hashCode());
    var state =
        new GridState(
            comm,
            new IndexSpace.Elements(
                cells.owned(), IndexLists.NONE, Optional.of(ids), Optional.of(cells)));
    if (dense.device().isPresent()) {
      SharedDevice.acquire(comm).ifPresent(state::use);
    }
    list = GridAccess.grid(state);
  }

  /**
   * Shares a grid's active cells among a communicator's ranks, as {@link GridSpec#mask} does.
   * Collective.
   *
   * @param spec has two or three axes, and may be accelerated or weighted
   */
  public static SparseGrid open(Communicator communicator, GridSpec spec, Mask mask) {
    return GroupCommunicator.of(communicator)
        .collective(
            "SparseGrid.open",
            () -> {
              Grid dense = spec.mask(mask).open(communicator);
              try {
                return new SparseGrid(dense, number(dense, mask));
              } catch (RuntimeException e) {
                dense.close();
                throw e;
              }
            });
  }

  /** Returns the ranks that share the grid. */
  public Communicator communicator() {
    return dense.communicator();
  }

  /**
   * Returns the grid with the same boxes whose fields have all cells, for {@link #copy}. It takes
   * no memory until it gets a field, and closes with this one.
   */
  public Grid dense() {
    return dense;
  }

  /** Returns the number of active cells on all ranks together. */
  public long globalCount() {
    return GridAccess.state(list).space().ids().orElseThrow().total();
  }

  /** Returns the number of owned cells that have no ghost within the halo. They come first. */
  public int interior() {
    return cells.interior();
  }

  /** Returns the number of owned cells, which is the local index of the first ghost. */
  public int owned() {
    return cells.owned();
  }

  /** Returns the number of owned cells and ghosts. */
  public int size() {
    return cells.size();
  }

  /** Returns whether a cell of a grid with no axis z is active. */
  public boolean has(int i, int j) {
    if (cells.axes().contains(Axis.Z)) {
      throw new IndexOutOfBoundsException(
          "the sparse grid has three axes; give has() three indices");
    }
    return has(i, j, 0);
  }

  /**
   * Returns whether a cell of this rank's box or its halo is active. None is beyond an edge that is
   * not joined to another.
   */
  public boolean has(int i, int j, int k) {
    return cells.index(i, j, k) != cells.absent();
  }

  /** Returns the local index of a cell of this rank's box or its halo, or -1 if it is inactive. */
  public int index(int i, int j, int k) {
    return has(i, j, k) ? cells.index(i, j, k) : -1;
  }

  /** Returns the global index along an axis of the cell that has a local index. */
  public int cell(int index, Axis axis) {
    return cells.coordinate(index, axis);
  }

  /**
   * Returns a new table with the local index of each owned cell's neighbour at an offset, or -1
   * where that is inactive.
   */
  public int[] neighbours(int dx, int dy, int dz) {
    if (!cells.reaches(dx, dy, dz)) {
      throw new IllegalArgumentException(
          "the offset (%d, %d, %d) lies beyond the halo %s; open the grid with a wider one"
              .formatted(dx, dy, dz, dense.halo()));
    }
    return cells.neighbours(dx, dy, dz, _ -> -1);
  }

  /** Visits each owned cell with its global indices, in the order of the local ones. */
  public void forEach(Box.Visitor visitor) {
    for (int n = 0; n < owned(); n++) {
      visitor.visit(cell(n, Axis.X), cell(n, Axis.Y), cell(n, Axis.Z));
    }
  }

  /**
   * Starts describing a field of any type, components, fill value and memory. This is not
   * collective.
   */
  public FieldSpec field(String name) {
    return list.field(name);
  }

  /** Allocates a field of zeros: short for {@code field(name).doubles()}. */
  public DoubleField doubles(String name) {
    return list.doubles(name);
  }

  /** Allocates a field of zeros: short for {@code field(name).floats()}. */
  public FloatField floats(String name) {
    return list.floats(name);
  }

  /**
   * Copies the owned cells between a field of this grid and one of {@link #dense}, either way. They
   * have the same type and components. A dense target's inactive cells get the sparse field's fill
   * value. This is not collective.
   */
  public void copy(GridField from, GridField to) {
    boolean isToDense = from.grid().equals(list);
    GridField sparse = isToDense ? from : to;
    GridField whole = isToDense ? to : from;
    if (!sparse.grid().equals(list)
        || !whole.grid().equals(dense)
        || whole.layout().axes().size() < cells.axes().size()
        || !whole.layout().points().equals(Points.CENTRES)
        || from.type() != to.type()
        || from.layout().components() != to.layout().components()) {
      throw new IllegalArgumentException(
          "%s cannot be copied to %s; give a field of the sparse grid and one of its dense() with all axes, of one type and as many components"
              .formatted(from, to));
    }
    DenseCopy.run(cells, GridAccess.storage(sparse), GridAccess.storage(whole), isToDense);
  }

  /**
   * Closes the grid's exchanges and fields, with no wait for other ranks.
   *
   * @throws IllegalStateException if an exchange has begun and not ended
   */
  @Override
  public void close() {
    list.close();
    dense.close();
  }

  @Override
  public String toString() {
    return "sparse grid with %d of the %s".formatted(globalCount(), dense.decomposition());
  }

  private static ActiveCells number(Grid dense, Mask mask) {
    Communicator comm = dense.communicator();
    Decomposition boxes = dense.decomposition();
    if (boxes.axes().size() < 2) {
      throw new IllegalArgumentException(
          "a sparse grid needs two or three axes; for one, use a Mesh");
    }
    if (boxes.edges().fold().filter(pivot -> pivot != Pivot.F).isPresent()) {
      throw new IllegalArgumentException(
          "a sparse grid cannot have the duplicates of a fold about T or U; open a masked Grid");
    }
    Layout layout = dense.field("mask").layout();
    requireFew(comm, layout.length(), MOST_CELLS, "cells in its box");
    var cells = new ActiveCells(boxes, comm.rank(), layout, MaskBytes.of(mask, dense));
    requireFew(comm, cells.size() - cells.owned(), MOST_GHOSTS, "ghosts");
    return cells;
  }

  private static void requireFew(Communicator comm, long count, int most, String what) {
    long greatest = comm.allReduce(count, Reduction.MAX);
    if (greatest > most) {
      throw new IllegalArgumentException(
          "a rank would have %d %s, and a sparse grid takes %d; use more ranks"
              .formatted(greatest, what, most));
    }
  }
}
