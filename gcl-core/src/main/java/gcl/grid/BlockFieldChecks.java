package gcl.grid;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.field.FieldSignature;
import gcl.internal.plan.Blocks;
import gcl.internal.plan.BoundarySet;
import gcl.internal.plan.TileConnectivity;
import gcl.internal.topology.Direction;
import gcl.internal.topology.Interface;
import gcl.internal.topology.TileSeams;
import gcl.memory.Layout;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** What a field must be like to lie on joined tiles. Exchanges compare the ranks' parts. */
final class BlockFieldChecks {
  private BlockFieldChecks() {}

  /** Throws a cause that follows the field's name. */
  static void requireFit(BlockField<?> field) {
    Blocks tiles = field.grid().tiles;
    FieldSignature first = signature(field);
    Layout layout = first.layout();
    for (int n = 0; n < field.parts.size(); n++) {
      GridField part = field.parts.get(n);
      FieldSignature own = part.storage.signature();
      if (!part.grid().equals(field.grid().allBlocks.get(n)) || !kind(own).equals(kind(first))) {
        throw new IllegalArgumentException(
            "differs from block to block; describe every part alike, and give one tile its own boundaries with boundary(tile, axis, minus, plus)");
      }
    }
    for (int tile = 0; tile < tiles.tiles().size(); tile++) {
      for (Axis axis : tiles.tiles().get(tile).axes()) {
        if (!layout.axes().contains(axis) && tiles.tiles().get(tile).split(axis).parts() > 1) {
          throw new IllegalArgumentException(
              "lacks the axis %s, along which the tiles are cut; give that axis 1 in blocks()"
                  .formatted(axis));
        }
        requireWholeWall(first, tiles, tile, new Direction(axis, true));
        requireWholeWall(first, tiles, tile, new Direction(axis, false));
      }
    }
    for (Interface seam : tiles.connectivity().interfaces()) {
      TileSeams.requireFit(
          seam, tiles.tiles().get(seam.tile()).domain(), layout.axes(), layout.points());
      boolean turns =
          first.vector().stream().anyMatch(axis -> seam.map().apply(axis).axis() != axis);
      if (turns && Set.copyOf(first.vector()).size() > 1) {
        throw new IllegalArgumentException(
            "has components along several axes, which %s swaps; give each direction a field of its own"
                .formatted(seam.name()));
      }
    }
  }

  /** Throws unless some fields, by their axes, can take each other's places. */
  static void requirePartners(BlockGrid grid, List<BlockField<?>> fields) {
    BiConsumer<Boolean, String> require =
        (holds, remedy) -> {
          if (!holds) {
            throw new IllegalArgumentException(
                "the fields %s cannot be partners; %s"
                    .formatted(fields.stream().map(BlockField::name).toList(), remedy));
          }
        };
    require.accept(
        fields.size() <= Axis.values().length && Set.copyOf(fields).size() == fields.size(),
        "name one field for each axis");
    FieldSignature first = signature(fields.getFirst());
    for (Axis axis : List.of(Axis.values()).subList(0, fields.size())) {
      BlockField<?> field = fields.get(axis.index());
      FieldSignature own = signature(field);
      require.accept(field.grid().equals(grid), "take fields of this grid");
      require.accept(
          field.partners.isEmpty(), "\"%s\" has its partners already".formatted(field.name()));
      require.accept(
          !field.arePartnersFrozen,
          "call partners() before an exchange or a stencil uses \"%s\"".formatted(field.name()));
      require.accept(
          own.vector().isEmpty() == first.vector().isEmpty(), "make all or none of them vectors");
      require.accept(
          own.vector().stream().allMatch(axis::equals),
          "name them in the order x, y, z, in which \"%s\" would be the vector along %s"
              .formatted(field.name(), axis));
      require.accept(
          values(own).equals(values(first)),
          "give them the same type, axes, levels, components and kind of memory");
    }
  }

  private static void requireWholeWall(
      FieldSignature field, Blocks tiles, int tile, Direction side) {
    Box cells = tiles.tiles().get(tile).domain();
    long joined =
        tiles.connectivity() instanceof TileConnectivity seams ? seams.joinedFaces(tile, side) : 0;
    BoundarySet own = field.boundaries().onTile(tile);
    if ((side.descending() ? own.hasBelow(side.axis()) : own.hasAbove(side.axis()))
        && joined > 0
        && joined < cells.cells() / cells.size(side.axis())) {
      throw new IllegalArgumentException(
          "cannot have a boundary %s %s, as seams cover a part of that side of tile %d; cut the tile where they end, or set those ghosts yourself"
              .formatted(side.descending() ? "below" : "above", side.axis(), tile));
    }
  }

  private static FieldSignature signature(BlockField<?> field) {
    return field.parts.getFirst().storage.signature();
  }

  /** The text of the boundaries leaves out their functions, which may differ. */
  private static List<?> kind(FieldSignature part) {
    return List.of(
        values(part),
        part.layout().staggered(),
        part.layout().halo(),
        part.vector(),
        part.fillValue(),
        part.boundaries().toString());
  }

  private static List<?> values(FieldSignature part) {
    Layout layout = part.layout();
    return List.of(
        part.type(), layout.axes(), layout.points().levels(), layout.components(), part.onDevice());
  }
}
