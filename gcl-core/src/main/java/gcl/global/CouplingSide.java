package gcl.global;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.global.RedistributionSpec.Selected;
import gcl.grid.GridField;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.plan.CopyRegion;
import gcl.internal.tile.FieldTile;
import gcl.internal.topology.CartesianPartition;
import gcl.internal.topology.GridSeams;
import gcl.internal.topology.Partition;
import gcl.internal.topology.Seam;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One rank's view of the source or the target of a coupling: a box of each of some tiles. */
final class CouplingSide {
  /**
   * What the other side needs to know. It is the same on all ranks of this side.
   *
   * @param values what the two sides must have in common, but for the sizes
   * @param boxes one for each tile that takes part
   * @param planes the number of components if they are planar, and else 0
   * @param ranks how many the field's grid has
   */
  record Description(
      String name,
      String values,
      List<Axis> axes,
      List<Box> boxes,
      int planes,
      int ranks,
      double fillValue) {
    List<Box> sizes() {
      return boxes.stream().map(box -> Box.of(box.size(X), box.size(Y), box.size(Z))).toList();
    }

    @Override
    public String toString() {
      return "field \"%s\" (%s, at %s)".formatted(name, values, boxes);
    }
  }

  /**
   * Some points that one rank has of a side.
   *
   * @param place that of the field's part in the rank's exchange
   * @param number which of the side's boxes they belong to
   * @param inBox their indices, counted from the corner of that box
   * @param inField their indices in the field
   */
  record Piece(int rank, int place, int number, Box inBox, Box inField) {
    /** Returns the field's indices of some of them, which are counted from the corner. */
    CopyRegion locate(CopyRegion part) {
      Box box = part.box();
      for (Axis axis : Axis.values()) {
        box = box.shift(axis, inField.begin(axis) - inBox.begin(axis));
      }
      return new CopyRegion(place, box, part.order());
    }
  }

  private final boolean isSource;
  private final List<FieldTile> tiles;
  private final GridField any;
  private final List<Box> boxes;

  /** Throws if the box or the tile is not the field's. */
  CouplingSide(Selected selected, boolean isSource) {
    this.isSource = isSource;
    RedistributionPlanning.requireOnGrid(selected.field());
    List<FieldTile> all = FieldTile.allOf(selected.field());
    int tile = selected.tile().orElse(0);
    if (selected.box().isPresent()
        && (tile < 0 || tile >= all.size() || (selected.tile().isEmpty() && all.size() > 1))) {
      throw new IllegalArgumentException(
          "field \"%s\" has %d tiles; say which one the box lies on, counted from 0"
              .formatted(selected.field().name(), all.size()));
    }
    tiles = selected.box().isPresent() ? List.of(all.get(tile)) : all;
    any = tiles.getFirst().anyPart();
    boxes =
        selected
            .box()
            .map(box -> List.of(CartesianPartition.onAxes(box, any.layout().axes())))
            .orElseGet(() -> tiles.stream().map(FieldTile::domain).toList());
    requireInside(boxes.getFirst());
  }

  List<FieldStorage> storage() {
    return tiles.getFirst().storage();
  }

  Description describe() {
    return new Description(
        any.name(),
        RedistributionPlanning.values(any),
        any.layout().axes(),
        boxes,
        any.layout().isPlanar() ? any.layout().components() : 0,
        any.grid().communicator().size(),
        GridAccess.storage(any).signature().fillValue());
  }

  /**
   * Returns this rank's points.
   *
   * @param rank its number in the coupling
   * @param firstPlace that of the field's first part in its exchange
   */
  List<Piece> pieces(int rank, int firstPlace) {
    List<Piece> pieces = new ArrayList<>();
    for (int n = 0; n < tiles.size(); n++) {
      Partition owners = tiles.get(n).partition(any.layout().axes(), !isSource);
      for (Partition.Block block : owners.blocksOf(any.grid().communicator().rank())) {
        for (Seam image : images(tiles.get(n), boxes.get(n))) {
          Optional<Seam> own = image.from(block.box());
          if (own.isPresent()) {
            Box inBox = own.get().box();
            for (Axis axis : Axis.values()) {
              inBox = inBox.shift(axis, -boxes.get(n).begin(axis));
            }
            pieces.add(new Piece(rank, firstPlace + block.index(), n, inBox, own.get().source()));
          }
        }
      }
    }
    return pieces;
  }

  /** Returns the parts of a box that stand for points of a tile. Only a source's box can wrap. */
  private List<Seam> images(FieldTile tile, Box box) {
    List<Axis> wrapping =
        any.layout().axes().stream()
            .filter(axis -> isSource && tile.cells().edges().wrapsPlainly(axis))
            .toList();
    return GridSeams.periodic(tile.domain(), wrapping).resolve(Seam.identity(box));
  }

  private void requireInside(Box box) {
    FieldTile tile = tiles.getFirst();
    if (box.isEmpty()
        || images(tile, box).stream().mapToLong(image -> image.box().cells()).sum() < box.cells()) {
      throw new IllegalArgumentException(
          "field \"%s\" has the points %s, so the box %s cannot be copied %s it; give a box of one or more of those%s"
              .formatted(
                  any.name(),
                  tile.domain(),
                  box,
                  isSource ? "from" : "to",
                  isSource ? ", which may run on across a periodic edge" : ""));
    }
  }
}
