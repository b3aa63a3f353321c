package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Edges;
import gcl.internal.topology.BlockDistribution;
import gcl.internal.topology.EvenDistribution;
import gcl.internal.topology.TileCuts;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Which rank has which cells.
 *
 * @param cut how each tile is cut
 */
record Subdomains(Decomposition cut, int ranks, IntFunction<List<Subdomain>> ofRank) {
  static Subdomains ofGrid(Decomposition cut) {
    return new Subdomains(
        cut,
        cut.processGrid().ranks(),
        rank -> List.of(new Subdomain(rank, 0, rank, cut.owned(rank))));
  }

  /** Deals blocks as a {@code BlockGrid} does. Counts of 0 are chosen. */
  static Subdomains ofTiles(Domain domain, int nprocx, int nprocy, int ranks) {
    List<Box> tiles =
        Collections.nCopies(
            domain.globe().tiles(), Box.of(domain.cells(X), domain.cells(Y), domain.ke()));
    BlockDistribution distribution =
        EvenDistribution.of(
            new TileCuts(tiles, List.of(nprocx, nprocy, 1), domain.halo(), Edges.OPEN), ranks);
    Decomposition cut = distribution.tiles().getFirst();
    return new Subdomains(
        cut,
        ranks,
        rank ->
            distribution.partsOf(rank).stream()
                .map(each -> new Subdomain(rank, each.tile(), each.part(), cut.owned(each.part())))
                .toList());
  }

  List<Subdomain> of(int rank) {
    return ofRank.apply(rank);
  }

  /** Returns those of all ranks, in their order. */
  List<Subdomain> all() {
    return IntStream.range(0, ranks).mapToObj(this::of).flatMap(List::stream).toList();
  }
}
