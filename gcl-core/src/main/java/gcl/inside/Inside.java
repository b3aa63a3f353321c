package gcl.inside;

import static java.lang.invoke.MethodType.methodType;

import gcl.comm.Communicator;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.Mesh;
import gcl.plan.Listing;
import gcl.route.Home;
import gcl.route.Lists;
import gcl.route.Storage;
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
              .findVarHandle(GridField.class, "storage", Storage.class);
      HOME =
          MethodHandles.privateLookupIn(Grid.class, own)
              .findVarHandle(Grid.class, "home", Home.class);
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
  public static Storage storage(GridField field) {
    return (Storage) STORAGE.get(field);
  }

  /** Returns what a grid's fields and exchanges have in common. */
  public static Home home(Grid grid) {
    return (Home) HOME.get(grid);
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

  /** Has the exchanges that are planned from now on follow these lists. See {@link Lists#link}. */
  public static void link(Grid listGrid, List<Listing> listings) {
    home(listGrid).follow(Lists.link(listGrid.communicator(), "index lists", listings));
  }
}
