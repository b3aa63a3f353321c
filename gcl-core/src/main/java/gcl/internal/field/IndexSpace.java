package gcl.internal.field;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.CubeCorners;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import gcl.internal.plan.Blocks;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.TileConnectivity;
import gcl.internal.topology.BlockDistribution;
import gcl.internal.topology.Direction;
import gcl.internal.topology.Lattice;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The indices of one rank's fields on a grid or a mesh. */
public sealed interface IndexSpace {
  /** Returns the axes that a field may have. */
  List<Axis> axes();

  /** Returns the indices that this rank owns. */
  Box owned();

  /**
   * Returns the owned indices from which a stencil that reaches so far is known to meet no ghost.
   */
  Box interior(Halo reach);

  /** Returns the space of a field that has these points. */
  IndexSpace at(Points points);

  /** Returns the tile that these indices lie on. */
  default int tile() {
    return 0;
  }

  /** Returns whether any ghosts below an axis of that tile are copies of the grid's points. */
  default boolean joinsBelow(Axis axis) {
    return blocks()
        .filter(all -> all.connectivity().isJoined(tile(), new Direction(axis, true)))
        .isPresent();
  }

  /** Returns whether any above it are. */
  default boolean joinsAbove(Axis axis) {
    return blocks()
        .filter(all -> all.connectivity().isJoined(tile(), new Direction(axis, false)))
        .isPresent();
  }

  /** Returns a box, with no bounds where it needs none, in which a field has no duplicates. */
  default Box withoutDuplicates(List<Axis> axes, Points points) {
    return blocks()
        .map(
            all -> all.connectivity().withoutDuplicates(tile(), GhostSpec.ofNoGhosts(axes, points)))
        .orElse(GhostSpec.EVERYWHERE);
  }

  /** Returns the parts of a box of a field's owned points that no seam duplicates. */
  default List<Box> originalsIn(Box box, List<Axis> axes, Points points) {
    if (blocks().filter(all -> !all.connectivity().isPlain()).isEmpty()) {
      return box.isEmpty() ? List.of() : List.of(box);
    }

    return blocks()
        .orElseThrow()
        .connectivity()
        .topology(GhostSpec.ofNoGhosts(axes, points))
        .originalsIn(new Lattice(tile(), points.staggered()), box);
  }

  /** Returns the global ids of its elements, if its indices are local and stand for such. */
  default Optional<ElementIds> ids() {
    return Optional.empty();
  }

  /** Returns the cells that its elements are, if it is a sparse grid's. */
  default Optional<ActiveCells> activeCells() {
    return Optional.empty();
  }

  /** Returns all blocks of the grid, unless this is a mesh. */
  Optional<Blocks> blocks();

  /**
   * Returns who owns which indices, if they are global. On a tile, its blocks stand for the ranks.
   */
  Optional<Decomposition> global();

  /** The cells of a grid, which have global indices. */
  record Cells(Decomposition decomposition, int rank) implements IndexSpace {
    @Override
    public Optional<Blocks> blocks() {
      return Optional.of(Blocks.of(decomposition, rank));
    }

    @Override
    public List<Axis> axes() {
      return decomposition.axes();
    }

    @Override
    public Box owned() {
      return decomposition.owned(rank);
    }

    @Override
    public Box interior(Halo reach) {
      return decomposition.interior(rank, reach);
    }

    @Override
    public Cells at(Points points) {
      return new Cells(points.on(decomposition), rank);
    }

    @Override
    public Optional<Decomposition> global() {
      return Optional.of(decomposition);
    }
  }

  /**
   * The cells of one block of a tile, which have the tile's indices.
   *
   * @param corners what its ghosts get beyond the cube's corners, if the user has chosen that
   * @param index its place among the rank's blocks
   * @param part its number in {@code cut}, or none for a block that only fills up the rank's places
   */
  record Block(
      Blocks.OfTiles tiles,
      Optional<CubeCorners> corners,
      int index,
      int tile,
      Decomposition cut,
      OptionalInt part)
      implements IndexSpace {
    /** Returns the space of a part, or with none an empty one on the first tile. */
    public static Block of(
        Blocks.OfTiles tiles,
        Optional<CubeCorners> corners,
        int index,
        Optional<BlockDistribution.TilePart> part) {
      int tile = part.map(BlockDistribution.TilePart::tile).orElse(0);
      return new Block(
          tiles,
          corners,
          index,
          tile,
          tiles.tiles().get(tile),
          part.stream().mapToInt(BlockDistribution.TilePart::part).findAny());
    }

    @Override
    public List<Axis> axes() {
      return cut.axes();
    }

    @Override
    public Box owned() {
      return part.isPresent() ? cut.owned(part.getAsInt()) : Box.of(0, 0, 0);
    }

    /**
     * The tile beyond a seam may reach here along any of its axes. The points on a lower side may
     * be duplicates, or get sums in a reverse exchange.
     */
    @Override
    public Box interior(Halo reach) {
      Box interior = part.isPresent() ? cut.interior(part.getAsInt(), reach) : owned();
      if (!(tiles.connectivity() instanceof TileConnectivity joined)) {
        return interior;
      }
      int widest = joined.widestAcrossSeams(reach);
      for (Axis axis : axes()) {
        int begin =
            Math.clamp(joinsBelow(axis) ? widest + 1 : 0, interior.begin(axis), interior.end(axis));
        int end =
            Math.clamp(
                cut.domain().end(axis) - (joinsAbove(axis) ? widest : 0),
                begin,
                interior.end(axis));
        interior = interior.with(axis, begin, end);
      }
      return interior;
    }

    @Override
    public Block at(Points points) {
      return new Block(tiles, corners, index, tile, points.on(cut), part);
    }

    @Override
    public Optional<Blocks> blocks() {
      return Optional.of(tiles);
    }

    @Override
    public Optional<Decomposition> global() {
      return Optional.of(cut);
    }
  }

  /**
   * The elements of a mesh, the active cells of a sparse grid, or particles. Their indices count
   * from 0 on each rank, and only lists say which are copies of which.
   */
  record Elements(
      int count, IndexLists lists, Optional<ElementIds> ids, Optional<ActiveCells> activeCells)
      implements IndexSpace {
    @Override
    public Optional<Blocks> blocks() {
      return Optional.empty();
    }

    @Override
    public List<Axis> axes() {
      return List.of(Axis.X);
    }

    @Override
    public Box owned() {
      return Box.of(count, 1, 1);
    }

    @Override
    public Box interior(Halo reach) {
      return Box.of(
          activeCells.map(ActiveCells::interior).orElse(0),
          1,
          1); // of a mesh, any may touch a ghost
    }

    @Override
    public Elements at(Points points) {
      return this;
    }

    @Override
    public Optional<Decomposition> global() {
      return Optional.empty();
    }
  }
}
