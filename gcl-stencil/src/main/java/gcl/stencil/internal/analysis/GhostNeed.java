package gcl.stencil.internal.analysis;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.halo.Ghosts;
import gcl.internal.plan.GhostSpec;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The ghosts of one field that an exchange must fill, alike on all ranks.
 *
 * @param corners whether those beyond the owned cells on several axes at once are among them
 * @param window the box outside which none is read
 * @param ofComponents the lines of each component of a planar field, or none if all need all
 */
public record GhostNeed(Halo lines, boolean corners, Box window, List<Halo> ofComponents) {
  /** Describes a need that is the same for all components. */
  public GhostNeed(Halo lines, boolean corners, Box window) {
    this(lines, corners, window, List.of());
  }

  /** Returns the ghosts of both. */
  public GhostNeed union(GhostNeed other) {
    return new GhostNeed(
        Extents.max(lines, other.lines),
        corners || other.corners,
        Extents.hull(window, other.window),
        IntStream.range(0, Math.min(ofComponents.size(), other.ofComponents.size()))
            .mapToObj(n -> Extents.max(ofComponents.get(n), other.ofComponents.get(n)))
            .toList());
  }

  /** Returns them as an exchange takes them. */
  public Ghosts ghosts() {
    Ghosts ghosts = (corners ? Ghosts.ALL : Ghosts.FACES).lines(lines);
    if (!ofComponents.isEmpty()) {
      ghosts = ghosts.at(ofComponents.stream().map(GhostSpec::offsetsWithin).toList());
    }
    for (Axis axis : Axis.values()) {
      ghosts = ghosts.levels(axis, window.begin(axis), window.end(axis));
    }
    return ghosts;
  }

  @Override
  public String toString() {
    return "lines "
        + lines
        + (corners ? " with corners" : " of faces")
        + (window.equals(IterationDomain.EVERYWHERE) ? "" : " within " + window)
        + (ofComponents.isEmpty() ? "" : ", by components " + ofComponents);
  }
}
