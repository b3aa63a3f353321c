package gcl.internal.field;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import java.util.List;
import java.util.Optional;

/** The indices of one rank's fields on a grid or a mesh. */
public sealed interface IndexSpace {
  /** Returns the axes that a field may have. */
  List<Axis> axes();

  /** Returns the indices that this rank owns. */
  Box owned();

  /**
   * Returns the owned indices from which a stencil that reaches so far is known to meet no ghost.
   */
  Box interior(Halo reach);

  /** Returns the space of a field that has these points. */
  IndexSpace at(Points points);

  /** Returns who owns which indices, if they are global. */
  Optional<Decomposition> global();

  /** The cells of a grid, which have global indices. */
  record Cells(Decomposition decomposition, int rank) implements IndexSpace {
    @Override
    public List<Axis> axes() {
      return decomposition.axes();
    }

    @Override
    public Box owned() {
      return decomposition.owned(rank);
    }

    @Override
    public Box interior(Halo reach) {
      return decomposition.interior(rank, reach);
    }

    @Override
    public Cells at(Points points) {
      return new Cells(points.on(decomposition), rank);
    }

    @Override
    public Optional<Decomposition> global() {
      return Optional.of(decomposition);
    }
  }

  /**
   * The elements of a mesh, or particles. Their indices count from 0 on each rank, and only lists
   * say which are copies of which.
   */
  record Elements(int count, IndexLists lists) implements IndexSpace {
    @Override
    public List<Axis> axes() {
      return List.of(Axis.X);
    }

    @Override
    public Box owned() {
      return Box.of(count, 1, 1);
    }

    @Override
    public Box interior(Halo reach) {
      return Box.of(0, 1, 1); // any element may touch a ghost
    }

    @Override
    public Elements at(Points points) {
      return this;
    }

    @Override
    public Optional<Decomposition> global() {
      return Optional.empty();
    }
  }
}
