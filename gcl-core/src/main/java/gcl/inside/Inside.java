package gcl.inside;

import static java.lang.invoke.MethodType.methodType;

import gcl.comm.Communicator;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.Mesh;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridState;
import gcl.internal.field.IndexLists;
import gcl.internal.plan.PeerIndices;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;

/** Reaches what {@code gcl.grid} could only share with other packages by making it public. */
public final class Inside {
  private static final VarHandle STORAGE;
  private static final VarHandle HOME;
  private static final MethodHandle LIST_GRID;

  static {
    try {
      MethodHandles.Lookup own = MethodHandles.lookup();
      STORAGE =
          MethodHandles.privateLookupIn(GridField.class, own)
              .findVarHandle(GridField.class, "storage", FieldStorage.class);
      HOME =
          MethodHandles.privateLookupIn(Grid.class, own)
              .findVarHandle(Grid.class, "gridState", GridState.class);
      LIST_GRID =
          MethodHandles.privateLookupIn(Mesh.class, own)
              .findStatic(
                  Mesh.class,
                  "listGrid",
                  methodType(Grid.class, Communicator.class, int.class, int.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("gcl.grid lacks a member that the library reaches for", e);
    }
  }

  private Inside() {}

  /** Returns a field's memory and state. */
  public static FieldStorage storage(GridField field) {
    return (FieldStorage) STORAGE.get(field);
  }

  /** Returns what a grid's fields and exchanges have in common. */
  public static GridState gridState(Grid grid) {
    return (GridState) HOME.get(grid);
  }

  /**
   * Returns a grid whose fields have the local indices 0 up to {@code capacity}, and are exchanged
   * as {@link #link} says. This is not collective: a rank may replace its own with a larger one.
   */
  public static Grid listGrid(Communicator comm, int capacity) {
    try {
      return (Grid) LIST_GRID.invokeExact(comm, capacity, 0);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable checked) {
      throw new AssertionError(checked);
    }
  }

  /**
   * Has the exchanges that are planned from now on follow these lists. See {@link IndexLists#link}.
   */
  public static void link(Grid listGrid, List<PeerIndices> listings) {
    gridState(listGrid).follow(IndexLists.link(listGrid.communicator(), "index lists", listings));
  }
}
