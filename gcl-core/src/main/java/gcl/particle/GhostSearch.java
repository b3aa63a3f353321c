package gcl.particle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds the ranks that need an image of each owned particle. Every image goes straight from its
 * owner, so corners, a rank that is its own neighbour and a cutoff beyond the box are no special
 * cases.
 */
final class GhostSearch {
  /** The longest cutoff, in box lengths. With it a shift still fits in its byte. */
  static final int MOST_PERIODS = 100;

  /** A slab that may need this rank's particles, shifted by so many box lengths. */
  private record Target(int slab, int shift) {}

  private final ParticleDomain space;
  private final double cutoff;
  private final Target[][] targets;

  /** For each axis, the targets that the present particle is near, and their number. */
  private final Target[][] hits;

  private final int[] hitCounts;
  private final Map<Integer, IntStream.Builder> particles = new HashMap<>();
  private final Map<Integer, IntStream.Builder> shifts = new HashMap<>();

  GhostSearch(ParticleDomain space, double cutoff, double[] positions, int owned) {
    this.space = space;
    this.cutoff = cutoff;
    int axes = space.dimensions();
    targets = IntStream.range(0, axes).mapToObj(this::targets).toArray(Target[][]::new);
    hits = IntStream.range(0, axes).mapToObj(a -> targets[a].clone()).toArray(Target[][]::new);
    hitCounts = new int[axes];
    for (int n = 0; n < owned; n++) {
      int most = 0;
      for (int axis = 0; axis < axes; axis++) {
        hitCounts[axis] = findHits(axis, positions[n * axes + axis]);
        most = Math.max(most, hitCounts[axis]);
      }
      if (most > 1) { // one hit on every axis is the particle itself
        combine(n, 0, 0, 0);
      }
    }
  }

  /** Returns how many box lengths along an axis are in a packed shift. */
  static int shiftAlong(int axis, int packed) {
    return (byte) (packed >> (Byte.SIZE * axis));
  }

  /** Returns the particles that each rank needs, once for each image. */
  Map<Integer, IntStream.Builder> particles() {
    return particles;
  }

  /** Returns the packed shift of each image that a rank needs. Call it once for a rank. */
  int[] shifts(int rank) {
    return shifts.getOrDefault(rank, IntStream.builder()).build().toArray();
  }

  private Target[] targets(int axis) {
    Slabs slabs = space.along(axis);
    double begin = slabs.begin(space.ownSlab(axis));
    double end = slabs.end(space.ownSlab(axis));
    int furthest = slabs.isPeriodic() ? (int) (cutoff / slabs.length()) + 2 : 0;
    List<Target> found = new ArrayList<>();
    for (int shift = -furthest; shift <= furthest; shift++) {
      for (int slab = 0; slab < slabs.count(); slab++) {
        if (slabs.near(slab, slabs.image(begin, shift), slabs.image(end, shift), cutoff)) {
          found.add(new Target(slab, shift));
        }
      }
    }
    return found.toArray(Target[]::new);
  }

  private int findHits(int axis, double x) {
    Slabs slabs = space.along(axis);
    int count = 0;
    for (Target target : targets[axis]) {
      double image = slabs.image(x, target.shift);
      if (slabs.near(target.slab, image, image, cutoff)) {
        hits[axis][count++] = target;
      }
    }
    return count;
  }

  /** Lists a particle for every combination of its hits from this axis on. */
  private void combine(int particle, int axis, int rank, int packed) {
    if (axis < hits.length) {
      for (int n = 0; n < hitCounts[axis]; n++) {
        Target hit = hits[axis][n];
        int shift = (hit.shift & 0xff) << (Byte.SIZE * axis);
        combine(particle, axis + 1, rank + hit.slab * space.stride(axis), packed | shift);
      }
    } else if (rank != space.rank() || packed != 0) {
      particles.computeIfAbsent(rank, _ -> IntStream.builder()).add(particle);
      shifts.computeIfAbsent(rank, _ -> IntStream.builder()).add(packed);
    }
  }
}
