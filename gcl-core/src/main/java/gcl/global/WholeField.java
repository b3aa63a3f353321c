package gcl.global;

import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.group.Agreement;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Copies between a field and one rank's array of all its values: a redistribution, run once. */
final class WholeField {
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private WholeField() {}

  static void gather(int root, GridField field, Span into) {
    copy(
        root,
        field,
        into,
        (spread, whole) -> Redistribution.plan(spread, whole, Passage.Runs.ONCE));
  }

  static void scatter(int root, Span values, GridField field) {
    copy(
        root,
        field,
        values,
        (spread, whole) -> Redistribution.plan(whole, spread, Passage.Runs.ONCE));
  }

  /** Returns the length of the array that this rank needs. */
  static int arrayLength(int root, GridField field) {
    if (count(field) > LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "field \"%s\" has %d values, too many for an array; gather it into a Span of a segment"
              .formatted(field.name(), count(field)));
    }
    return field.grid().communicator().rank() == root ? (int) count(field) : 0;
  }

  private static void copy(
      int root, GridField field, Span all, BiFunction<GridField, GridField, Redistribution> plan) {
    Passage.requireOnHost(field);
    var comm = field.grid().communicator();
    Agreement.require(comm, List.of("the root " + root));
    Axis[] axes = field.layout().axes().stream().sorted().toArray(Axis[]::new);
    try (Grid grid = Grids.onRank(field.grid(), root, axes[0]).open(comm)) {
      boolean isRoot = comm.rank() == root;
      Agreement.settle(
          comm,
          isRoot ? misfit(root, all, field) : Optional.empty(),
          IllegalArgumentException::new);
      FieldSpec spec =
          grid.field("all of " + field.name())
              .axes(axes)
              .staggered(field.staggered().toArray(Axis[]::new))
              .components(field.layout().components());
      plan.apply(field, create(isRoot ? spec.in(all.segment()) : spec, field)).run();
    }
  }

  private static Optional<String> misfit(int root, Span all, GridField field) {
    if (all.type() == field.type() && all.count() == count(field)) {
      return Optional.empty();
    }
    return Optional.of(
        "rank %d has %s but field \"%s\" has %d %ss; give the root one for each point and component"
            .formatted(root, all, field.name(), count(field), field.type()));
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
}
