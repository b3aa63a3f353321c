package gcl.internal.topology;

import gcl.geometry.Box;
import java.util.Optional;

/**
 * A box whose points are copies of others. A periodic axis is two seams, one beyond each end, whose
 * maps shift by the period.
 *
 * @param map takes each point of the box to its source
 */
public record Seam(Box box, IndexMap map) {
  /** Returns the seam in which each point is its own source. */
  public static Seam identity(Box box) {
    return new Seam(box, IndexMap.IDENTITY);
  }

  /** Returns the sources of all its points. */
  public Box source() {
    return map.apply(box);
  }

  /** Returns the part whose sources lie in a box, if there is one. */
  public Optional<Seam> from(Box sources) {
    Box common = source().intersect(sources);
    return common.isEmpty()
        ? Optional.empty()
        : Optional.of(new Seam(map.inverse().apply(common), map));
  }
}
