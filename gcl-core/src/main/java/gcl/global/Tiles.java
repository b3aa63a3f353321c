package gcl.global;

import gcl.geometry.Axis;
import gcl.grid.BlockField;
import gcl.grid.DeviceField;
import gcl.grid.DistributedField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.internal.field.GridAccess;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.tile.FieldTile;
import java.util.List;
import java.util.function.Consumer;

/**
 * Copies one tile of a {@link BlockField}, or a field with a mask, to an ordinary field, for
 * gathers and readers of files. That field has no halo, lies on a grid of its own that all ranks
 * share, and is closed when the call returns. The calls are collective.
 *
 * {@snippet :
 * Tiles.update(height, tile, whole -> file.variable("orog").readInto(whole));
 * Tiles.read(height, tile, whole -> show(Global.gather(0, whole)));
 * }
 */
public final class Tiles {
  private Tiles() {}

  /** Gives {@code reader} a copy of a tile's points. */
  public static <F extends GridField> void read(
      BlockField<F> field, int tile, Consumer<? super F> reader) {
    Tiles.<F>withCopy("Tiles.read", field, tile, reader);
  }

  /**
   * Gives {@code reader} a copy of a field on a grid with a mask. The copy has all points, with the
   * fill value where the field has none.
   */
  public static <F extends GridField> void read(F field, Consumer<? super F> reader) {
    Tiles.<F>withCopy("Tiles.read", field, 0, reader);
  }

  /**
   * Gives {@code writer} a copy of the field, and then copies back the points that the field has.
   */
  public static <F extends GridField> void update(F field, Consumer<? super F> writer) {
    Tiles.<F>withCopyBack(field, 0, writer);
  }

  /**
   * Gives {@code writer} a copy of the tile, and then copies it back. The field's ghosts stay as
   * they are.
   */
  public static <F extends GridField> void update(
      BlockField<F> field, int tile, Consumer<? super F> writer) {
    Tiles.<F>withCopyBack(field, tile, writer);
  }

  private static <F extends GridField> void withCopyBack(
      DistributedField field, int tile, Consumer<? super F> writer) {
    Tiles.<F>withCopy(
        "Tiles.update",
        field,
        tile,
        whole -> {
          writer.accept(whole);
          copy(FieldTile.of(whole), new FieldTile(field, tile));
        });
  }

  @SuppressWarnings("unchecked") // a field's class follows from its type and its memory
  private static <F extends GridField> void withCopy(
      String call, DistributedField field, int tile, Consumer<? super F> user) {
    GroupCommunicator comm = GridAccess.communicator(field);
    try (Grid grid = comm.collective(call, () -> open(comm, field, tile))) {
      F whole = (F) like(field, grid);
      copy(new FieldTile(field, tile), FieldTile.of(whole));
      user.accept(whole);
    }
  }

  private static Grid open(GroupCommunicator comm, DistributedField field, int tile) {
    Agreement.require(comm, List.of("the tile " + tile));
    int tiles = FieldTile.allOf(field).size();
    if (tile < 0 || tile >= tiles) {
      throw new IllegalArgumentException(
          "field \"%s\" has no tile %d; use one from 0 to %d"
              .formatted(field.name(), tile, tiles - 1));
    }
    var wanted = new FieldTile(field, tile);
    GridField part = wanted.anyPart();
    List<Axis> axes = wanted.cells().axes();
    GridSpec spec =
        Grids.of(axes.stream().mapToInt(wanted.cells().domain()::size).toArray())
            .periodic(wanted.cells().edges().periodic().toArray(Axis[]::new))
            .ranks(
                axes.stream()
                    .mapToInt(axis -> part.layout().axes().contains(axis) ? 0 : 1)
                    .toArray());
    boolean isOnGridsDevice =
        GridAccess.storage(part).signature().onDevice() && !(part instanceof DeviceField);
    return (isOnGridsDevice ? spec.accelerated() : spec).open(comm);
  }

  private static GridField like(DistributedField field, Grid grid) {
    GridField part = GridAccess.anyPart(field);
    FieldSpec spec =
        WholeField.withPointsOf(
            part, grid.field(field.name()).axes(part.layout().axes().toArray(Axis[]::new)));
    return part instanceof DeviceField on
        ? spec.on(on.device(), part.type())
        : spec.of(part.type());
  }

  private static void copy(FieldTile from, FieldTile to) {
    Redistribution.copy(List.of(from), List.of(to));
  }
}
