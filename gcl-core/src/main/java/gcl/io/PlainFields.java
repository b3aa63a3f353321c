package gcl.io;

import gcl.global.Tiles;
import gcl.grid.BlockField;
import gcl.grid.GridField;
import gcl.internal.tile.FieldTile;
import java.util.function.Consumer;

/**
 * Files are read and written by way of ordinary fields. A tile of blocks, or a field with gaps, is
 * copied to one.
 */
final class PlainFields {
  private PlainFields() {}

  /** Gives {@code reader} a field with a tile's values. Collective. */
  static void read(FieldTile tile, Consumer<GridField> reader) {
    switch (tile.field()) {
      case GridField masked when tile.blocks().hasGaps() -> Tiles.read(masked, reader);
      case GridField itself -> reader.accept(itself);
      case BlockField<?> onBlocks -> Tiles.read(onBlocks, tile.tile(), reader);
    }
  }

  /** Gives {@code writer} a field whose values the tile is to have. Collective. */
  static void update(FieldTile tile, Consumer<GridField> writer) {
    switch (tile.field()) {
      case GridField masked when tile.blocks().hasGaps() -> Tiles.update(masked, writer);
      case GridField itself -> writer.accept(itself);
      case BlockField<?> onBlocks -> Tiles.update(onBlocks, tile.tile(), writer);
    }
  }
}
