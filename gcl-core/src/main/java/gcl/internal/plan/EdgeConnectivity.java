package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Edges;
import gcl.internal.topology.Direction;
import gcl.internal.topology.GridSeams;
import gcl.internal.topology.Interface;
import gcl.internal.topology.Topology;
import java.util.List;
import java.util.OptionalInt;

/** The seams of a single tile, which its {@link Edges} give. */
public record EdgeConnectivity(Decomposition cells) implements Connectivity {
  @Override
  public Topology topology(GhostSpec spec) {
    return GridSeams.of(spec.points().on(cells), spec.axes());
  }

  @Override
  public List<Interface> interfaces() {
    return List.of();
  }

  @Override
  public boolean isJoined(int tile, Direction side) {
    Edges edges = cells.edges();
    return side.descending() ? edges.joinsBelow(side.axis()) : edges.joinsAbove(side.axis());
  }

  @Override
  public boolean turnsVectorAtWall(int tile, Axis wall, Axis direction) {
    return (cells.edges().hasPoles() || cells.edges().fold().isPresent())
        && wall == Axis.Z
        && direction != Axis.Z;
  }

  @Override
  public boolean isPlain() {
    return cells.edges().arePlain();
  }

  @Override
  public Box withoutDuplicates(int tile, GhostSpec spec) {
    Box all = GhostSpec.EVERYWHERE;
    OptionalInt copies = GridSeams.firstRowOfDuplicates(spec.points().on(cells), spec.axes());
    return all.with(Axis.Y, all.y0(), copies.orElse(all.y1()));
  }
}
