package gcl.programs;

import gcl.global.Redistribution;
import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.Device;
import gcl.grid.DistributedField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.Weights;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A grid or a grid of blocks, for programs that treat both alike. */
public sealed interface AnyGrid extends AutoCloseable {
  /** Creates a field, whose part on each block {@code creation} makes. */
  DistributedField field(String name, Function<FieldSpec, GridField> creation);

  /** Says which fields trade places where a seam swaps axes, if one can. */
  void partners(List<DistributedField> byAxis);

  /** Returns this rank's blocks. A grid is its own. */
  List<Grid> blocks();

  /** Returns the device that its fields lie on, if any. */
  Optional<Device> device();

  /** Opens the same grid with other weights. */
  AnyGrid rebalanced(Weights weights);

  /** Copies all its fields to those of a grid of the same kind. */
  void copyFieldsTo(AnyGrid other);

  @Override
  void close();

  /** Returns a field's part on each of this rank's blocks. */
  static List<? extends GridField> parts(DistributedField field) {
    return switch (field) {
      case GridField one -> List.of(one);
      case BlockField<?> onBlocks -> onBlocks.parts();
    };
  }

  /** A grid of one block on each rank. */
  record OfGrid(Grid grid) implements AnyGrid {
    @Override
    public DistributedField field(String name, Function<FieldSpec, GridField> creation) {
      return creation.apply(grid.field(name));
    }

    @Override
    public void partners(List<DistributedField> byAxis) {}

    @Override
    public List<Grid> blocks() {
      return List.of(grid);
    }

    @Override
    public Optional<Device> device() {
      return grid.device();
    }

    @Override
    public AnyGrid rebalanced(Weights weights) {
      return new OfGrid(grid.rebalanced(weights));
    }

    @Override
    public void copyFieldsTo(AnyGrid other) {
      Redistribution.copyFields(grid, ((OfGrid) other).grid);
    }

    @Override
    public void close() {
      grid.close();
    }
  }

  /** A grid of tiles. */
  record OfBlocks(BlockGrid grid) implements AnyGrid {
    @Override
    public DistributedField field(String name, Function<FieldSpec, GridField> creation) {
      return grid.field(name, creation);
    }

    @Override
    public void partners(List<DistributedField> byAxis) {
      BlockField<?>[] all = byAxis.toArray(BlockField<?>[]::new);
      grid.partners(all[0], all[1], Arrays.copyOfRange(all, 2, all.length));
    }

    @Override
    public List<Grid> blocks() {
      return grid.blocks();
    }

    @Override
    public Optional<Device> device() {
      return grid.device();
    }

    @Override
    public AnyGrid rebalanced(Weights weights) {
      return new OfBlocks(grid.rebalanced(weights));
    }

    @Override
    public void copyFieldsTo(AnyGrid other) {
      Redistribution.copyFields(grid, ((OfBlocks) other).grid);
    }

    @Override
    public void close() {
      grid.close();
    }
  }
}
