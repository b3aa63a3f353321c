package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import java.util.List;

/**
 * A rank's place as the C++ CommTest prints it.
 *
 * @param neighbours in the order -x, +y, +x, -y, with -1 for none
 * @param ipos the first and last owned position in x; likewise {@code jpos} in y
 * @param size the local ie and je, ghosts included
 */
record Task(
    List<Integer> coordinates,
    List<Integer> neighbours,
    List<Integer> ipos,
    List<Integer> jpos,
    List<Integer> size) {

  static Task of(Domain domain, Decomposition decomposition, int rank) {
    var grid = decomposition.processGrid();
    Box owned = decomposition.owned(rank);
    int ghosts = 2 * domain.nblines();
    return new Task(
        List.of(grid.coordinate(rank, X), grid.coordinate(rank, Y)),
        List.of(
            decomposition.neighbour(rank, X, -1).orElse(-1),
            decomposition.neighbour(rank, Y, 1).orElse(-1),
            decomposition.neighbour(rank, X, 1).orElse(-1),
            decomposition.neighbour(rank, Y, -1).orElse(-1)),
        List.of(domain.position(owned.x0()), domain.position(owned.x1() - 1)),
        List.of(domain.position(owned.y0()), domain.position(owned.y1() - 1)),
        List.of(owned.size(X) + ghosts, owned.size(Y) + ghosts));
  }
}
