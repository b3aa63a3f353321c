package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Edges;
import gcl.internal.topology.CartesianPartition;
import gcl.internal.topology.Direction;
import gcl.internal.topology.GridSeams;
import gcl.internal.topology.Partition;
import gcl.internal.topology.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * What planning needs to know of a grid, as one rank sees it. Block {@code b} of the field {@code
 * f} among {@code n} has the place {@code b * n + f} in a plan, and all ranks have as many places.
 */
public interface Blocks {
  /** Returns the one block that each rank has of a grid. */
  static Blocks of(Decomposition cells, int rank) {
    return new OfGrid(cells, rank);
  }

  int rank();

  /** Returns how many blocks each rank has room for. */
  int count();

  /** Returns the seams that a field's ghosts come through. */
  Topology topology(GhostSpec spec);

  /** Returns who owns a field's points, among the ranks that this one exchanges them with. */
  Partition partition(GhostSpec spec);

  /** Returns how each tile's cells are cut into blocks, and which of its sides wrap around. */
  List<Decomposition> tiles();

  /** Returns whether any ghosts on one side of a tile are copies of the grid's points. */
  boolean isJoined(int tile, Direction side);

  /**
   * Returns whether a seam of a tile that meets its walls across one axis turns the direction of
   * another.
   */
  boolean turnsBeside(int tile, Axis wall, Axis direction);

  /** Returns whether every joined side simply wraps around to the opposite one. */
  boolean arePlain();

  /** Returns a box, with no bounds where it needs none, in which no point of a tile is a copy. */
  Box withoutDuplicates(int tile, GhostSpec spec);

  /** Returns what the ranks must agree on. */
  List<String> facts();

  /** The blocks of a {@code Grid}, which has one tile. */
  record OfGrid(Decomposition cells, int rank) implements Blocks {
    @Override
    public int count() {
      return 1;
    }

    @Override
    public Topology topology(GhostSpec spec) {
      return GridSeams.of(spec.points().on(cells), spec.axes());
    }

    @Override
    public Partition partition(GhostSpec spec) {
      return CartesianPartition.layerOf(rank, spec.points().on(cells), spec.axes());
    }

    @Override
    public List<Decomposition> tiles() {
      return List.of(cells);
    }

    @Override
    public boolean isJoined(int tile, Direction side) {
      Edges edges = cells.edges();
      return side.descending() ? edges.joinsBelow(side.axis()) : edges.joinsAbove(side.axis());
    }

    @Override
    public boolean turnsBeside(int tile, Axis wall, Axis direction) {
      return (cells.edges().hasPoles() || cells.edges().fold().isPresent())
          && wall == Axis.Z
          && direction != Axis.Z;
    }

    @Override
    public boolean arePlain() {
      return cells.edges().arePlain();
    }

    @Override
    public Box withoutDuplicates(int tile, GhostSpec spec) {
      Box all = GhostSpec.EVERYWHERE;
      OptionalInt copies = GridSeams.firstRowOfCopies(spec.points().on(cells), spec.axes());
      return all.with(Axis.Y, all.y0(), copies.orElse(all.y1()));
    }

    /** A decomposition's own text leaves out the splits. */
    @Override
    public List<String> facts() {
      List<String> facts = new ArrayList<>(List.of(cells.toString()));
      for (Axis axis : cells.axes()) {
        facts.add("the split #%08x in %s".formatted(cells.split(axis).hashCode(), axis));
      }
      return facts;
    }
  }
}
