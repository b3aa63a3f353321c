package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Decomposition;
import gcl.grid.GridField;
import java.util.List;

/**
 * The ranks along an axis that a field lacks each hold a copy of the same cells, and a file holds
 * one. The original is that of the rank with the axis's first cell.
 */
final class Copies {
  private final GridField field;
  private final Communicator comm;
  private final Decomposition grid;
  private final List<Axis> lacking;

  Copies(GridField field) {
    this.field = field;
    this.comm = field.grid().communicator();
    this.grid = field.grid().decomposition();
    this.lacking =
        grid.axes().stream().filter(axis -> !field.layout().axes().contains(axis)).toList();
  }

  boolean exist() {
    return lacking.stream().anyMatch(axis -> grid.split(axis).parts() > 1);
  }

  boolean isOriginal() {
    return original() == comm.rank();
  }

  /** Refuses to choose among copies that differ, but for those of idle ranks. Collective. */
  void requireAlike(Verdict verdict, int digest) {
    boolean differs = comm.allGather(digest)[original()] != digest;
    boolean idle = lacking.stream().anyMatch(axis -> field.grid().owned().size(axis) == 0);
    verdict.onAll(
        () -> {
          if (differs && !idle) {
            throw new IllegalArgumentException(
                ("field \"%s\" lacks %s, and ranks %d and %d hold different values for the same"
                        + " cells; give all ranks along that the same values, or do not split it")
                    .formatted(field.name(), lacking, original(), comm.rank()));
          }
        });
  }

  private int original() {
    return grid.processGrid().rank(place(X), place(Y), place(Z));
  }

  private int place(Axis axis) {
    return lacking.contains(axis)
        ? grid.split(axis).partOf(0)
        : grid.processGrid().coordinate(comm.rank(), axis);
  }
}
