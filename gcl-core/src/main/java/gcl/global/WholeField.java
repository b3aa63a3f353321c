package gcl.global;

import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.grid.DeviceField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.internal.exchange.ExchangePlan;
import gcl.internal.field.GridAccess;
import gcl.internal.os.Bytes;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import java.lang.foreign.MemorySegment;
import java.util.List;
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
    requireOnHost(field);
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
    Function<FieldSpec, GridField> allocate =
        spec -> {
          if (comm.rank() != root) {
            return create(spec, field);
          }
          requireFit(root, all, field);
          comm.context().openExchanges().requireApart(call, all.segment(), gathers);
          return gathers
              ? create(spec.in(all.segment()), field)
              : holding(all.segment(), spec, field);
        };
    comm.runCollective(
        call,
        () -> {
          requireOnHost(field);
          Agreement.require(comm, List.of("the root " + root));
          Axis[] axes = field.layout().axes().stream().sorted().toArray(Axis[]::new);
          try (Grid grid = Grids.onRank(field.grid(), root, axes[0]).open(comm)) {
            FieldSpec spec =
                grid.field("all of " + field.name())
                    .axes(axes)
                    .staggered(field.staggered().toArray(Axis[]::new))
                    .components(field.layout().components());
            GridField whole = Agreement.fromEach(comm, () -> allocate.apply(spec));
            GridField from = gathers ? field : whole;
            GridField to = gathers ? whole : field;
            Redistribution.plan(from, to, ExchangePlan.Kind.SINGLE_COPY).run();
          }
        });
  }

  private static void requireFit(int root, Span all, GridField field) {
    if (all.type() != field.type() || all.count() != count(field)) {
      throw new IllegalArgumentException(
          "rank %d has %s but field \"%s\" has %d %ss; give the root one for each point and component"
              .formatted(root, all, field.name(), count(field), field.type()));
    }
  }

  /** No field can lie in read-only memory, so one of the grid's takes a copy of that. */
  private static GridField holding(MemorySegment values, FieldSpec spec, GridField like) {
    if (!values.isReadOnly()) {
      return create(spec.in(values), like);
    }
    GridField copy = create(spec, like);
    copy.segment().copyFrom(values);
    return copy;
  }

  private static GridField create(FieldSpec spec, GridField like) {
    return switch (like.type()) {
      case DOUBLE -> spec.doubles();
      case FLOAT -> spec.floats();
      case LONG -> spec.longs();
      case INT -> spec.ints();
      case SHORT -> spec.shorts();
      case BYTE -> spec.bytes();
    };
  }

  private static long count(GridField field) {
    return Math.multiplyExact(field.domain().cells(), field.layout().components());
  }

  private static void requireOnHost(GridField field) {
    Redistribution.requireOnGrid(field);
    if (field instanceof DeviceField) {
      throw new IllegalArgumentException(
          GridAccess.storage(field)
              + " is on a device, and a span is on the host; download it to a host field");
    }
  }
}
