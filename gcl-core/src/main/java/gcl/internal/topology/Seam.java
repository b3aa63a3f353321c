package gcl.internal.topology;

import gcl.geometry.Box;
import java.util.Optional;

/**
 * A box whose points are copies of others. A periodic axis is two seams, one beyond each end, whose
 * maps shift by the period.
 *
 * @param lattice that of the sources
 * @param map takes each point of the box to its source
 * @param turn takes each direction of a vector to that of its source. It is the map without its
 *     shift, except across a pole
 */
public record Seam(Box box, Lattice lattice, IndexMap map, IndexMap turn) {
  /** Describes a seam within one lattice, across which vectors turn with the indices. */
  public Seam(Box box, IndexMap map) {
    this(box, Lattice.ONLY, map, map.withoutShift());
  }

  /** Returns the seam in which each point is its own source. */
  public static Seam identity(Box box) {
    return identity(Lattice.ONLY, box);
  }

  /** Does the same on any lattice. */
  public static Seam identity(Lattice lattice, Box box) {
    return new Seam(box, lattice, IndexMap.IDENTITY, IndexMap.IDENTITY);
  }

  /** Returns the sources of all its points. */
  public Box source() {
    return map.apply(box);
  }

  /** Returns the part whose sources lie in a box of their lattice, if there is one. */
  public Optional<Seam> from(Box sources) {
    Box common = source().intersect(sources);
    return common.isEmpty() ? Optional.empty() : Optional.of(on(map.inverse().apply(common)));
  }

  /** Returns the same rule for other points. */
  public Seam on(Box points) {
    return new Seam(points, lattice, map, turn);
  }

  /** Returns the seam that goes on from these sources to theirs, which all lie in {@code next}. */
  Seam andThen(Seam next) {
    return new Seam(box, next.lattice, map.andThen(next.map), turn.andThen(next.turn));
  }
}
