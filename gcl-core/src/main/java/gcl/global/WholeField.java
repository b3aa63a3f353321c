package gcl.global;

import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.field.HostView;
import gcl.internal.os.Bytes;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.tile.FieldTile;
import gcl.internal.tile.IdOrder;
import gcl.memory.Layout;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;

/** Copies between a field and one rank's array of all its values: a redistribution, run once. */
final class WholeField {
  enum Direction {
    GATHER,
    SCATTER
  }

  private WholeField() {}

  /** Returns the length of the array that this rank needs. */
  static int arrayLength(int root, GridField field) {
    GridAccess.storage(field).requireOpen();
    if (count(field) > Bytes.LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "field \"%s\" has %d values, too many for an array; gather it into a Span of a segment"
              .formatted(field.name(), count(field)));
    }
    return field.grid().communicator().rank() == root ? (int) count(field) : 0;
  }

  static void copy(Direction direction, int root, GridField field, Span all) {
    boolean gathers = direction == Direction.GATHER;
    String call = gathers ? "Global.gather" : "Global.scatter";
    GroupCommunicator comm = GridAccess.communicator(field);
    if (FieldTile.of(field).ids().isPresent()) {
      Consumer<GridField> ofLine = line -> copy(direction, root, line, all);
      comm.runCollective(
          call, gathers ? () -> IdOrder.read(field, ofLine) : () -> IdOrder.write(field, ofLine));
      return;
    }
    Function<FieldSpec, GridField> allocate =
        spec -> {
          if (comm.rank() != root) {
            return spec.of(field.type());
          }
          requireFit(root, all, field);
          comm.context().openExchanges().requireApart(call, all.segment(), gathers);
          return gathers
              ? spec.in(all.segment()).of(field.type())
              : holding(all.segment(), spec, field);
        };
    comm.runCollective(
        call,
        () -> {
          RedistributionPlanning.requireOnGrid(field);
          Agreement.require(comm, List.of("the root " + root));
          Axis[] axes = field.layout().axes().stream().sorted().toArray(Axis[]::new);
          try (Grid grid = Grids.onRank(field.grid(), root, axes[0]).open(comm)) {
            FieldSpec spec = withPointsOf(field, grid.field("all of " + field.name()).axes(axes));
            GridField whole = Agreement.fromEach(comm, () -> allocate.apply(spec));
            onHost(
                field,
                !gathers,
                call,
                part ->
                    Redistribution.copy(
                        List.of(FieldTile.of(gathers ? part : whole)),
                        List.of(FieldTile.of(gathers ? whole : part))));
          }
        });
  }

  /**
   * Hands on the field itself, or for one on a device a field that lies in a copy of its memory.
   */
  private static void onHost(
      GridField field, boolean changes, String call, Consumer<GridField> work) {
    FieldStorage storage = GridAccess.storage(field);
    if (!storage.signature().onDevice()) {
      work.accept(field);
      return;
    }
    if (changes) {
      storage.requireFree(call);
    } else {
      storage.requireReadable(call);
    }
    Layout layout = field.layout();
    FieldSpec spec =
        withPointsOf(field, field.grid().field(field.name()))
            .axes(layout.axes().toArray(Axis[]::new))
            .halo(layout.halo())
            .padding(layout.padding());
    spec = layout.isPlanar() ? spec.planar() : spec;
    try (HostView view = HostView.of(storage);
        GridField copy = spec.in(view.all(changes)).of(field.type())) {
      work.accept(copy);
      view.putBack();
    }
  }

  static FieldSpec withPointsOf(GridField field, FieldSpec spec) {
    OptionalInt levels = field.layout().points().levels();
    return (levels.isPresent() ? spec.levels(levels.getAsInt()) : spec)
        .staggered(field.staggered().toArray(Axis[]::new))
        .components(field.layout().components())
        .fillValue(GridAccess.storage(field).signature().fillValue());
  }

  private static void requireFit(int root, Span all, GridField field) {
    if (all.type().primitive() != field.type().primitive() || all.count() != count(field)) {
      throw new IllegalArgumentException(
          "rank %d has %s but field \"%s\" has %d %ss; give the root one for each point and component"
              .formatted(root, all, field.name(), count(field), field.type()));
    }
  }

  /** No field can lie in read-only memory, so one of the grid's takes a copy of that. */
  private static GridField holding(MemorySegment values, FieldSpec spec, GridField like) {
    if (!values.isReadOnly()) {
      return spec.in(values).of(like.type());
    }
    GridField copy = spec.of(like.type());
    copy.segment().copyFrom(values);
    return copy;
  }

  private static long count(GridField field) {
    return Math.multiplyExact(FieldTile.of(field).domain().cells(), field.layout().components());
  }
}
