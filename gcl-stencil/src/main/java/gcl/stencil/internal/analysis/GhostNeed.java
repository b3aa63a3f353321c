package gcl.stencil.internal.analysis;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.halo.Ghosts;

/**
 * The ghosts of one field that an exchange must fill, alike on all ranks.
 *
 * @param corners whether those beyond the owned cells on several axes at once are among them
 * @param window the box outside which none is read
 */
public record GhostNeed(Halo lines, boolean corners, Box window) {
  /** Returns the ghosts of both. */
  public GhostNeed union(GhostNeed other) {
    return new GhostNeed(
        Extents.max(lines, other.lines),
        corners || other.corners,
        Extents.hull(window, other.window));
  }

  /** Returns them as an exchange takes them. */
  public Ghosts ghosts() {
    Ghosts ghosts = (corners ? Ghosts.ALL : Ghosts.FACES).lines(lines);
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
        + (window.equals(Domain.EVERYWHERE) ? "" : " within " + window);
  }
}
