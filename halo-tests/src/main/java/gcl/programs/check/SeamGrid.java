package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.BlockGridSpec;
import gcl.grid.DistributedField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** A grid or a grid of blocks, behind the few calls that the checks of seams need. */
record SeamGrid(
    BiFunction<String, Function<FieldSpec, GridField>, DistributedField> fields,
    Consumer<List<DistributedField>> partners,
    Runnable closing)
    implements AutoCloseable {
  static SeamGrid of(Grid grid) {
    return new SeamGrid((name, creation) -> creation.apply(grid.field(name)), _ -> {}, grid::close);
  }

  /** Opens tiles that are cut as the library likes, or at random. */
  static SeamGrid of(BlockGridSpec spec, int axes, Communicator comm, Random random) {
    BlockGrid grid =
        (random.nextBoolean() ? spec : spec.blocks(random.ints(axes, 1, 4).toArray())).open(comm);
    return new SeamGrid(
        grid::field,
        group -> {
          BlockField<?>[] all =
              group.stream().map(BlockField.class::cast).toArray(BlockField<?>[]::new);
          grid.partners(all[0], all[1], Arrays.copyOfRange(all, 2, all.length));
        },
        grid::close);
  }

  static List<? extends GridField> parts(DistributedField field) {
    return switch (field) {
      case GridField one -> List.of(one);
      case BlockField<?> onBlocks -> onBlocks.parts();
    };
  }

  @Override
  public void close() {
    closing.run();
  }
}
