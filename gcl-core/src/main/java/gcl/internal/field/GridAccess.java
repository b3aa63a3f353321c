package gcl.internal.field;

import gcl.geometry.Axis;
import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.DistributedField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.Mask;
import gcl.internal.plan.PeerIndices;
import gcl.internal.runtime.GroupCommunicator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The library's own way into grids and fields, whose package could share these members with others
 * only by promising them to everybody. {@link Grid} hands them over as its class is initialised.
 */
public final class GridAccess {
  /** The members of {@code gcl.grid} that other packages use. */
  public record Members(
      Function<GridField, FieldStorage> storage,
      Function<Grid, GridState> state,
      Function<GridState, Grid> grid,
      Function<BlockField<?>, List<? extends GridField>> parts,
      Function<BlockField<?>, Map<Axis, BlockField<?>>> partners,
      Consumer<BlockField<?>> freezePartners,
      Function<BlockGrid, List<Grid>> blocks,
      Function<BlockGrid, List<BlockField<?>>> fields,
      Function<Mask, MaskCells> mask) {}

  /**
   * The inside of a mask.
   *
   * @param field the one that gives it, unless a function does
   * @param on gives the test for this rank's cells of a block of that field's grid, or of any grid
   */
  public record MaskCells(Optional<DistributedField> field, Function<Grid, Mask.OfCell> on) {}

  /**
   * Is bound while planning an exchange that tunes its device mode during its own steps. Stencils
   * bind it, because users cannot call {@code tune()} on their exchanges. All ranks run those
   * exchanges in one order, so they can stop together to change the mode.
   */
  public static final ScopedValue<Boolean> TUNES_ONLINE = ScopedValue.newInstance();

  private static @Nullable Members installed;

  /** Holds them as a constant, which the JIT sees through. */
  private static final class Loaded {
    static final Members MEMBERS;

    static {
      var _ = Grid.of(1);
      MEMBERS = Objects.requireNonNull(installed);
    }
  }

  private GridAccess() {}

  /** Is called by {@link Grid}, once. */
  public static void install(Members members) {
    installed = members;
  }

  /** Returns a field's memory and state. */
  public static FieldStorage storage(GridField field) {
    return Loaded.MEMBERS.storage.apply(field);
  }

  /** Returns the ranks that share a whole field. */
  public static GroupCommunicator communicator(DistributedField field) {
    return storage(anyPart(field)).gridState().communicator();
  }

  /** Returns a part of a whole field, which may be empty. It tells what all parts share. */
  public static GridField anyPart(DistributedField field) {
    return parts(field).getFirst();
  }

  /**
   * Returns this rank's parts of a whole field, of which all ranks have as many, and at least one.
   *
   * @throws IllegalArgumentException if it is itself a part of one
   */
  public static List<? extends GridField> parts(DistributedField field) {
    return switch (field) {
      case BlockField<?> onBlocks -> Loaded.MEMBERS.parts.apply(onBlocks);
      case GridField one -> {
        if (state(one.grid()).space() instanceof IndexSpace.Block) {
          throw new IllegalArgumentException(
              storage(one)
                  + " lies on one block, but this call is for all ranks; give it a whole BlockField, or a tile from Tiles.read or Tiles.update. A stencil needs Stencil.of(grid, block -> ...)");
        }
        yield List.of(one);
      }
    };
  }

  /** Returns the blocks that such parts lie on. */
  public static List<Grid> blocks(BlockGrid grid) {
    return Loaded.MEMBERS.blocks.apply(grid);
  }

  /** Returns a grid's open fields, oldest first. */
  public static List<BlockField<?>> fields(BlockGrid grid) {
    return List.copyOf(Loaded.MEMBERS.fields.apply(grid));
  }

  /** Returns the same for a grid of one block. */
  public static List<GridField> fields(Grid grid) {
    return state(grid).resources(GridField.class);
  }

  /** Returns the memory and state of a whole field's {@link #parts}. */
  public static List<FieldStorage> storages(DistributedField field) {
    return parts(field).stream().map(GridAccess::storage).toList();
  }

  /** Returns a field and its partners by their axes, or none if it has no partner. */
  public static Map<Axis, BlockField<?>> partners(BlockField<?> field) {
    return Loaded.MEMBERS.partners.apply(field);
  }

  /** Keeps a field from getting partners from now on. */
  public static void freezePartners(BlockField<?> field) {
    Loaded.MEMBERS.freezePartners.accept(field);
  }

  public static MaskCells cells(Mask mask) {
    return Loaded.MEMBERS.mask.apply(mask);
  }

  /** Returns the grid of a state. */
  public static Grid grid(GridState state) {
    return Loaded.MEMBERS.grid.apply(state);
  }

  /** Returns what a grid's fields and exchanges have in common. */
  public static GridState state(Grid grid) {
    return Loaded.MEMBERS.state.apply(grid);
  }

  /**
   * Returns a grid whose fields have the local indices 0 up to {@code capacity}, and are exchanged
   * as {@link #link} says. This is not collective: a rank may replace its own with a larger one.
   */
  public static Grid listGrid(GroupCommunicator comm, int capacity) {
    var space =
        new IndexSpace.Elements(capacity, IndexLists.NONE, Optional.empty(), Optional.empty());
    return grid(new GridState(comm, space));
  }

  /**
   * Has the exchanges that are planned from now on follow these lists. See {@link IndexLists#link}.
   */
  public static void link(Grid listGrid, List<PeerIndices> lists) {
    GridState state = state(listGrid);
    state.follow(IndexLists.link(state.communicator(), IndexLists.NONE.name(), lists));
  }
}
