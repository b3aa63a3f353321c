package gcl.internal.topology;

import gcl.geometry.Axis;
import java.util.Set;

/**
 * The points of one tile that have one staggering. A seam that swaps two axes leads from the faces
 * across one of them to those across the other.
 */
public record Lattice(int tile, Set<Axis> staggered) {
  /** The lattice of a topology that has just one, whatever its points are. */
  public static final Lattice ONLY = new Lattice(0, Set.of());
}
