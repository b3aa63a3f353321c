package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.BlockGrid;
import gcl.grid.BlockGridSpec;
import gcl.programs.AnyGrid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A box of space that is cut into tiles at random, each with its axes turned and mirrored in its
 * own way. The seams follow from which tiles touch.
 *
 * @param periodic the axes of space that wrap around
 */
record PlacedTiles(Box space, List<Axis> axes, Set<Axis> periodic, List<Tile> placed)
    implements Surface {
  /**
   * The cells of space that a tile covers.
   *
   * @param frame for each of its axes, that of space from 1, or its negative
   */
  record Tile(Box box, List<Integer> frame) {
    Axis inSpace(Axis own) {
      return List.of(Axis.values()).get(Math.abs(frame.get(own.index())) - 1);
    }

    boolean isReversed(Axis own) {
      return frame.get(own.index()) < 0;
    }

    /** Returns CGNS's indices of some vertices of space. */
    int[] vertices(List<Axis> axes, List<int[]> points) {
      return points.stream()
          .flatMapToInt(
              point ->
                  axes.stream()
                      .mapToInt(
                          own -> {
                            Axis axis = inSpace(own);
                            int at = point[axis.index()];
                            return 1
                                + (isReversed(own) ? box.end(axis) - at : at - box.begin(axis));
                          }))
          .toArray();
    }
  }

  static PlacedTiles draw(Random random, List<Axis> axes) {
    Box space =
        Box.of(
            random.nextInt(2, 9), random.nextInt(2, 8), axes.size() > 2 ? random.nextInt(2, 5) : 1);
    List<Box> boxes = new ArrayList<>(List.of(space));
    for (int cuts = random.nextInt(5); cuts > 0; cuts--) {
      Box box = boxes.remove(random.nextInt(boxes.size()));
      Axis axis = axes.get(random.nextInt(axes.size()));
      int at = random.nextInt(box.begin(axis), box.end(axis));
      boxes.addAll(List.of(box.with(axis, box.begin(axis), at), box.with(axis, at, box.end(axis))));
      boxes.removeIf(Box::isEmpty);
    }
    List<Tile> tiles = new ArrayList<>();
    for (Box box : boxes) {
      List<Integer> frame = new ArrayList<>(List.of(1, 2, 3));
      Collections.shuffle(frame.subList(0, axes.size()), random);
      frame.subList(0, axes.size()).replaceAll(axis -> random.nextBoolean() ? axis : -axis);
      tiles.add(new Tile(box, frame));
    }
    return new PlacedTiles(
        space, axes, Set.copyOf(axes.stream().filter(_ -> random.nextBoolean()).toList()), tiles);
  }

  @Override
  public List<Box> tiles() {
    return placed.stream()
        .map(
            tile ->
                Box.of(
                    tile.box.size(tile.inSpace(Axis.X)),
                    tile.box.size(tile.inSpace(Axis.Y)),
                    tile.box.size(tile.inSpace(Axis.Z))))
        .toList();
  }

  @Override
  public Optional<Spot> locate(int tile, int[] halves, Axis along) {
    List<Integer> position = position(tile, halves);
    return Optional.of(
            new Spot(
                position,
                position(tile, Surface.moved(halves, along, -1)),
                position(tile, Surface.moved(halves, along, 1)),
                false))
        .filter(
            _ ->
                axes.stream()
                    .allMatch(
                        axis ->
                            position.get(axis.index()) >= 0
                                && position.get(axis.index()) <= 2 * space.end(axis)));
  }

  @Override
  public AnyGrid open(Communicator comm, Random random) {
    List<int[]> sizes =
        tiles().stream().map(tile -> axes.stream().mapToInt(tile::size).toArray()).toList();
    BlockGridSpec spec = BlockGrid.of(sizes.getFirst());
    for (int[] size : sizes.subList(1, sizes.size())) {
      spec = spec.andTile(size);
    }
    for (int lower = 0; lower < placed.size(); lower++) {
      for (int upper = 0; upper < placed.size(); upper++) {
        for (Axis axis : axes) {
          spec = joined(spec, lower, upper, axis, random);
        }
      }
    }
    return Surface.openTiles(spec, axes.size(), comm, random);
  }

  /** Adds any seam between the upper side of one tile and the lower one of another, in space. */
  private BlockGridSpec joined(
      BlockGridSpec spec, int lower, int upper, Axis across, Random random) {
    Tile from = placed.get(lower);
    Tile to = placed.get(upper);
    int face = from.box.end(across);
    Box common = from.box.intersect(to.box.with(across, 0, face));
    if (common.isEmpty()
        || to.box.begin(across) != (periodic.contains(across) ? face % space.end(across) : face)) {
      return spec;
    }
    IntFunction<List<int[]>> ends =
        at -> {
          Box side = common.with(across, at, at);
          return List.of(
              new int[] {side.x0(), side.y0(), side.z0()},
              new int[] {side.x1(), side.y1(), side.z1()});
        };
    int[] range = from.vertices(axes, ends.apply(face));
    int[] donorRange = to.vertices(axes, ends.apply(to.box.begin(across)));
    BlockGridSpec once = spec.join(lower, range, upper, donorRange, transform(from, to));
    return random.nextBoolean()
        ? once
        : once.join(upper, donorRange, lower, range, transform(to, from));
  }

  private int[] transform(Tile from, Tile to) {
    return axes.stream()
        .mapToInt(
            own -> {
              int way = from.frame.get(own.index());
              return to.frame.contains(way)
                  ? to.frame.indexOf(way) + 1
                  : -to.frame.indexOf(-way) - 1;
            })
        .toArray();
  }

  private List<Integer> position(int number, int[] halves) {
    Tile tile = placed.get(number);
    int[] position = new int[3];
    for (Axis own : Axis.values()) {
      Axis axis = tile.inSpace(own);
      int along = halves[own.index()];
      int at =
          tile.isReversed(own) ? 2 * tile.box.end(axis) - along : 2 * tile.box.begin(axis) + along;
      position[axis.index()] =
          periodic.contains(axis) ? Math.floorMod(at, 2 * space.end(axis)) : at;
    }
    return IntStream.of(position).boxed().toList();
  }
}
