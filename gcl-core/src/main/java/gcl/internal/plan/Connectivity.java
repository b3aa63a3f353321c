package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.topology.Direction;
import gcl.internal.topology.Interface;
import gcl.internal.topology.Topology;
import java.util.List;

/** How the sides of a grid's tiles are joined to each other, whoever owns their cells. */
public sealed interface Connectivity permits EdgeConnectivity, TileConnectivity {
  /** Returns the seams that a field's ghosts come through. */
  Topology topology(GhostSpec spec);

  /** Returns the seams between tiles, from both of their sides. */
  List<Interface> interfaces();

  /** Returns whether any ghosts on one side of a tile are copies of the grid's points. */
  boolean isJoined(int tile, Direction side);

  /**
   * Returns whether a seam of a tile that meets its walls across one axis turns the direction of
   * another.
   */
  boolean turnsVectorAtWall(int tile, Axis wall, Axis direction);

  /** Returns whether every joined side simply wraps around to the opposite one. */
  boolean isPlain();

  /** Returns a box, with no bounds where it needs none, in which no point of a tile is a copy. */
  Box withoutDuplicates(int tile, GhostSpec spec);
}
