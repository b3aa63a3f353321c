package gcl.io;

import gcl.global.Tiles;
import gcl.grid.BlockField;
import gcl.grid.GridField;
import gcl.internal.tile.FieldTile;
import gcl.internal.tile.IdOrder;
import java.util.function.Consumer;

/**
 * Files are read and written by way of a field with one box on each rank and no gaps. Any other is
 * copied to one.
 */
final class PlainFields {
  private PlainFields() {}

  /** Gives {@code reader} a field with a tile's values. Collective. */
  static void read(FieldTile tile, Consumer<GridField> reader) {
    switch (tile.field()) {
      case GridField listed when tile.ids().isPresent() -> IdOrder.read(listed, reader);
      case GridField masked when tile.blocks().hasGaps() -> Tiles.read(masked, reader);
      case GridField itself -> reader.accept(itself);
      case BlockField<?> onBlocks -> Tiles.read(onBlocks, tile.tile(), reader);
    }
  }

  /** Gives {@code writer} a field to fill, whose values the tile is to have. Collective. */
  static void update(FieldTile tile, Consumer<GridField> writer) {
    switch (tile.field()) {
      case GridField listed when tile.ids().isPresent() -> IdOrder.write(listed, writer);
      case GridField masked when tile.blocks().hasGaps() -> Tiles.update(masked, writer);
      case GridField itself -> writer.accept(itself);
      case BlockField<?> onBlocks -> Tiles.update(onBlocks, tile.tile(), writer);
    }
  }
}
