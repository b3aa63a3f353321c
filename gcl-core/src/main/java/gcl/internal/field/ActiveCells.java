package gcl.internal.field;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.internal.plan.Blocks;
import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.PeerIndices;
import gcl.internal.plan.Plan;
import gcl.internal.plan.Planner;
import gcl.internal.plan.StridedView;
import gcl.internal.runtime.GroupCommunicator;
import gcl.memory.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The active cells of one rank's box and its halo, and their local indices: first the interior,
 * then the other owned cells, then the ghosts, each with x fastest. One more index stands for all
 * inactive cells, and every field keeps its fill value there.
 *
 * <p>A cell's <em>position</em> is its offset in a dense field. The look-up from positions takes a
 * bit and a half for each cell of the box, and eight bytes for each active one.
 */
public final class ActiveCells {
  /** Planes that lie an odd number of cache lines apart fall into different sets of the cache. */
  private static final int DOUBLES_IN_A_LINE = 8;

  private final Decomposition decomposition;
  private final int rank;
  private final Layout dense;

  /** A bit for each position, and for each word of those the active cells before it. */
  private final long[] bits;

  private final int[] before;

  /** The index of each active cell, in the order of the positions. */
  private final int[] indices;

  /** The position of each index. */
  private final int[] positions;

  private final int interior;
  private final int owned;
  private final Map<GhostSpec, Plan> plans = new HashMap<>();

  /**
   * Numbers the cells.
   *
   * @param dense the layout of a field of bytes on the rank's box, with x fastest
   * @param mask its values, ghosts included, which are 1 for an active cell and else 0
   */
  public ActiveCells(Decomposition decomposition, int rank, Layout dense, byte[] mask) {
    this.decomposition = decomposition;
    this.rank = rank;
    this.dense = dense;
    bits = new long[mask.length / Long.SIZE + 1];
    before = new int[bits.length + 1];
    for (int position = 0; position < mask.length; position++) {
      bits[position >> 6] |= (long) mask[position] << position;
    }
    for (int word = 0; word < bits.length; word++) {
      before[word + 1] = before[word] + Long.bitCount(bits[word]);
    }
    indices = new int[before[bits.length]];
    positions = new int[indices.length];
    Box inner = decomposition.interior(rank, dense.halo());
    interior = number(dense.owned().intersect(inner), Box.of(0, 0, 0), 0);
    owned = number(dense.owned(), dense.owned().intersect(inner), interior);
    int _ = number(dense.allocated(), dense.owned(), owned);
  }

  /** Returns the axes of the grid. */
  public List<Axis> axes() {
    return dense.axes();
  }

  /** Returns the layout that a dense field of one component has. */
  public Layout denseLayout() {
    return dense;
  }

  public Blocks blocks() {
    return Blocks.of(decomposition, rank);
  }

  /** Returns all cells of the grid, active or not. */
  public Box domain() {
    return decomposition.domain();
  }

  /** Returns the number of cells whose neighbours within the halo are no ghosts. */
  public int interior() {
    return interior;
  }

  public int owned() {
    return owned;
  }

  /** Returns the number of owned cells and ghosts. */
  public int size() {
    return positions.length;
  }

  /** Returns the index that stands for every inactive cell. */
  public int absent() {
    return positions.length;
  }

  /** Returns the halo of a field, which holds the ghosts and the fill value. */
  public Halo ghosts() {
    return Halo.NONE.with(X, 0, size() + 1 - owned);
  }

  /** Returns a field's padding. */
  public Halo padding() {
    return Halo.NONE.with(
        X, 0, Math.floorMod(DOUBLES_IN_A_LINE - (size() + 1), 2 * DOUBLES_IN_A_LINE));
  }

  /** Returns the index of a cell, or throws if it lies beyond this rank's halo. */
  public int index(int i, int j, int k) {
    if (!dense.allocated().contains(i, j, k)) {
      throw new IndexOutOfBoundsException(
          "rank %d has no cell (%d, %d, %d) of the sparse grid; indices are global, and with its ghosts it covers %s"
              .formatted(rank, i, j, k, dense.allocated()));
    }
    return indexAt((int) dense.index(i, j, k));
  }

  /** Returns the position of an owned cell or a ghost. */
  public int position(int index) {
    return positions[index];
  }

  /** Returns the global index along an axis of an owned cell or a ghost. */
  public int coordinate(int index, Axis axis) {
    Box all = dense.allocated();
    return all.begin(axis) + positions[index] / (int) dense.stride(axis) % all.size(axis);
  }

  /** Returns the number of an owned cell in the whole grid, counted with x fastest. */
  public long id(int index) {
    Box all = domain();
    return coordinate(index, X)
        + all.x1() * (coordinate(index, Y) + (long) all.y1() * coordinate(index, Z));
  }

  /** Undoes {@link #id}, and returns the box of that cell. */
  public Box cellOf(long id) {
    Box all = domain();
    return Box.of(1, 1, 1)
        .shift(X, (int) (id % all.x1()))
        .shift(Y, (int) (id / all.x1() % all.y1()))
        .shift(Z, (int) (id / all.x1() / all.y1()));
  }

  /** Returns whether the halo reaches an offset. */
  public boolean reaches(int dx, int dy, int dz) {
    return GhostSpec.offsetsWithin(dense.halo()).contains(dx, dy, dz);
  }

  /**
   * Returns the index of each owned cell's neighbour at an offset that the halo {@link #reaches}.
   *
   * @param otherwise gives the entry of a cell whose neighbour is inactive, from its own index
   */
  public int[] neighbours(int dx, int dy, int dz, IntUnaryOperator otherwise) {
    int distance = (int) (dx * dense.stride(X) + dy * dense.stride(Y) + dz * dense.stride(Z));
    int[] table = new int[owned];
    for (int n = 0; n < owned; n++) {
      int neighbour = indexAt(positions[n] + distance);
      table[n] = neighbour == absent() ? otherwise.applyAsInt(n) : neighbour;
    }
    return table;
  }

  /**
   * Returns the copies to some ghosts of one field, which are those of a dense field without its
   * inactive cells. The first call for a need involves the neighbours.
   */
  public Plan plan(GhostSpec spec, GroupCommunicator comm) {
    return plans.computeIfAbsent(
        spec,
        _ -> {
          Plan boxes = Planner.halo(blocks(), List.of(spec), Plan.Sources.OWN);
          List<PeerIndices> listings =
              Stream.concat(
                      Stream.of(new PeerCopies(rank, boxes.local(), boxes.local())),
                      boxes.remote().stream())
                  .map(
                      peer ->
                          new PeerIndices(
                              peer.peer(),
                              indicesIn(peer.outgoing(), Copy::source),
                              indicesIn(peer.incoming(), Copy::target)))
                  .toList();
          return IndexLists.link(comm, "a sparse grid", listings).plan();
        });
  }

  /** Gives a new field its fill value. */
  public void setFillValue(FieldStorage field) {
    FieldSignature signature = field.signature();
    long word = RawValues.of(signature.fillValue(), signature.type());
    if (word != 0 || signature.access().checked()) {
      try (HostView view = HostView.of(field)) {
        Layout layout = signature.layout();
        for (int component = 0; component < layout.components(); component++) {
          RawValues.set(
              view.all(true),
              layout.index(absent(), 0, 0) + component * layout.componentStride(),
              signature.type(),
              word);
        }
        view.putBack();
      }
    }
  }

  private int indexAt(int position) {
    return isActive(position) ? indices[activeBefore(position)] : absent();
  }

  private boolean isActive(int position) {
    return (bits[position >> 6] >>> position & 1) != 0;
  }

  private int activeBefore(int position) {
    return before[position >> 6] + Long.bitCount(bits[position >> 6] & ((1L << position) - 1));
  }

  /** Numbers the active cells of a box but for a hole, and returns the next free index. */
  private int number(Box box, Box hole, int first) {
    int next = first;
    for (int k = box.z0(); k < box.z1() && !box.isEmpty(); k++) {
      for (int j = box.y0(); j < box.y1(); j++) {
        int row = (int) dense.index(box.x0(), j, k) - box.x0();
        if (hole.contains(hole.x0(), j, k)) {
          next = number(row + box.x0(), row + hole.x0(), next);
          next = number(row + hole.x1(), row + box.x1(), next);
        } else {
          next = number(row + box.x0(), row + box.x1(), next);
        }
      }
    }
    return next;
  }

  /** Does that for a range of positions. */
  private int number(int begin, int end, int first) {
    int next = first;
    int place = activeBefore(begin);
    for (int position = begin; position < end; position++) {
      if (isActive(position)) {
        indices[place++] = next;
        positions[next++] = position;
      }
    }
    return next;
  }

  private int[] indicesIn(List<Copy> copies, Function<Copy, CopyRegion> end) {
    IntStream.Builder found = IntStream.builder();
    for (Copy copy : copies) {
      StridedView view = StridedView.of(dense, end.apply(copy));
      for (int plane = 0; plane < view.count(2); plane++) {
        for (int row = 0; row < view.count(1); row++) {
          for (int cell = 0; cell < view.count(0); cell++) {
            int position = (int) (view.offset(cell, row) + plane * view.stride(2));
            if (isActive(position)) {
              found.add(indexAt(position));
            }
          }
        }
      }
    }
    return found.build().toArray();
  }
}
