package gcl.io;

import gcl.comm.Communicator;
import gcl.grid.GridField;
import gcl.internal.netcdf.ValueType;
import gcl.internal.os.Scratch;
import gcl.internal.tile.FieldTile;
import gcl.io.StridedSource.PieceConsumer;
import java.lang.foreign.MemorySegment;

/**
 * Fills a field with stored values.
 *
 * @param firstComponent the field's component that gets the first of the stored ones
 */
record FieldFiller(GridField field, int firstComponent, ValueDecoder decoder) {
  /** A way through the stored values of this rank's cells. It is collective, and settles. */
  interface Reading {
    void run(PieceConsumer consumer);
  }

  /** Throws unless a field may be filled from a file that these ranks have open. */
  static void requireFillable(Communicator comm, FieldTile tile) {
    Schema.requireStorable(comm, tile);
    tile.storage().forEach(part -> part.requireFree("filling it"));
  }

  /** Does the same for a reader of other programs' files, which know no ids. */
  static void requireFillable(Communicator comm, GridField field) {
    if (FieldTile.of(field).ids().isPresent()) {
      throw new IllegalArgumentException(
          "field \"%s\" is on a mesh or a sparse grid; read into a field of a Grid, or restore a checkpoint"
              .formatted(field.name()));
    }
    requireFillable(comm, FieldTile.of(field));
  }

  /** If a value could be refused, all are tried before any cell is changed. Collective. */
  void fill(Reading reading) {
    if (decoder.canFail()) {
      reading.run((_, _, stored) -> tryAll(stored));
    }
    try (var staging = new Scratch()) {
      var cells = new FieldPacker(field, staging);
      reading.run(
          (part, piece, stored) ->
              cells.unpack(
                  ByteLayout.mirrored(piece, part.reversed()),
                  stored,
                  part.byteLayout().packed(piece).mirrored(part.reversed()),
                  firstComponent + part.component(),
                  decoder));
      cells.putBack();
    }
  }

  private void tryAll(MemorySegment values) {
    ValueType stored = decoder.stored();
    for (long at = 0; at < values.byteSize(); at += stored.bytes()) {
      decoder.decode(stored.get(values, at));
    }
  }
}
