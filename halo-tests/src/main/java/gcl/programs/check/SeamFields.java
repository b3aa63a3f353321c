package gcl.programs.check;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.grid.Boundary;
import gcl.grid.DistributedField;
import gcl.grid.FieldSpec;
import gcl.grid.GridField;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import gcl.programs.AnyGrid;
import gcl.programs.check.HaloCase.Allocation;
import gcl.programs.check.Surface.Spot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A random scalar, vector or pair of scalars on a {@link Surface}, whose values follow from space
 * alone. A vector is the gradient of a random function, so it is right in any tile's frame.
 */
final class SeamFields {
  private enum Kind {
    SCALAR,
    VECTOR,
    PAIR
  }

  /**
   * One point of a part on this rank.
   *
   * @param at its place among the part's values
   * @param axesBeyond along how many axes it lies outside the owned points
   */
  record Point(int field, int tile, Box block, int i, int j, int k, int at, int axesBeyond) {}

  final List<DistributedField> fields = new ArrayList<>();

  private final Surface surface;
  private final Kind kind;
  private final List<Set<Axis>> staggerings = new ArrayList<>();

  /** Creates the fields, with mirrors on the sides that have no seam if {@code withWalls}. */
  SeamFields(
      Surface surface, AnyGrid grid, FieldFactory factory, Random random, boolean withWalls) {
    this.surface = surface;
    this.kind = Randoms.pick(random, Kind.values());
    List<Axis> order = new ArrayList<>(surface.axes());
    Collections.shuffle(order, random);
    ScalarType type = Randoms.pick(random, ScalarType.DOUBLE, ScalarType.FLOAT, ScalarType.INT);
    Allocation memory = Randoms.pick(random, Allocation.GRID, Allocation.GRID, Allocation.ARRAY);
    // Arakawa's grids A, B, C and D
    boolean alongOwn = random.nextBoolean();
    boolean alongOthers = kind == Kind.SCALAR ? alongOwn : random.nextBoolean();
    for (Axis own : kind == Kind.SCALAR ? List.of(Axis.X) : surface.axes()) {
      Set<Axis> staggered =
          Set.copyOf(order.stream().filter(axis -> axis == own ? alongOwn : alongOthers).toList());
      Halo halo = halo(random, withWalls ? 1 : 3);
      Boundary wall =
          !withWalls ? Boundary.none() : random.nextBoolean() ? Boundary.even() : Boundary.odd();
      staggerings.add(staggered);
      fields.add(
          grid.field(
              kind.name().toLowerCase(Locale.ROOT) + " " + own,
              spec -> {
                FieldSpec described =
                    spec.axes(order.toArray(Axis[]::new))
                        .staggered(staggered.toArray(Axis[]::new))
                        .halo(halo)
                        .boundary(wall);
                return factory.create(
                    kind == Kind.VECTOR ? described.vector(own) : described, type, memory);
              }));
    }
    if (kind != Kind.SCALAR) {
      grid.partners(fields);
    }
  }

  /** Sets every value of this rank. */
  void write(ToDoubleFunction<Point> value) {
    forEachPart(
        (part, points) -> {
          byte[] bytes = FieldBytes.zeros(part);
          points.forEach(
              point ->
                  FieldBytes.store(
                      part.type(),
                      bytes,
                      point.at * part.type().bytes(),
                      value.applyAsDouble(point)));
          FieldBytes.write(bytes, part);
        });
  }

  /** Returns every value of this rank. */
  Map<Point, Double> read() {
    Map<Point, Double> values = new LinkedHashMap<>();
    forEachPart(
        (part, points) -> {
          byte[] bytes = FieldBytes.read(part);
          points.forEach(
              point ->
                  values.put(
                      point,
                      FieldBytes.load(part.type(), bytes, point.at * part.type().bytes())
                          .doubleValue()));
        });
    return values;
  }

  /** Returns where a point lies, unless nothing is there. */
  Optional<Spot> spot(Point point) {
    int[] halves = {point.i, point.j, point.k};
    for (Axis axis : Axis.values()) {
      halves[axis.index()] +=
          halves[axis.index()] + (staggerings.get(point.field).contains(axis) ? 0 : 1);
    }
    return surface.locate(point.tile, halves, surface.axes().get(point.field));
  }

  /** Returns the value that belongs at a spot. */
  int value(Spot spot) {
    return switch (kind) {
      case SCALAR -> height(spot.position());
      case VECTOR -> (height(spot.ahead()) - height(spot.behind())) * (spot.isMirrored() ? -1 : 1);
      case PAIR -> height(spot.ahead()) + height(spot.behind());
    };
  }

  /** Returns whether any value at a spot is as right as another. */
  boolean isUndefined(Spot spot) {
    return kind != Kind.SCALAR && surface.isSingular(spot.position());
  }

  boolean isScalar() {
    return kind == Kind.SCALAR;
  }

  /** Returns what all the places of one value have in common. */
  List<?> identity(Spot spot) {
    return isScalar()
        ? spot.position()
        : List.of(spot.position(), Set.copyOf(List.of(spot.behind(), spot.ahead())));
  }

  /** Numbers the distinct values on all tiles, alike on all ranks. */
  Map<List<?>, Integer> identities() {
    Map<List<?>, Integer> numbers = new HashMap<>();
    for (int field = 0; field < fields.size(); field++) {
      for (int tile = 0; tile < surface.tiles().size(); tile++) {
        Box points = surface.tiles().get(tile);
        for (Axis axis : staggerings.get(field)) {
          points = points.with(axis, 0, points.end(axis) + 1);
        }
        for (Point point : points(field, tile, points, points, null)) {
          spot(point).ifPresent(spot -> numbers.putIfAbsent(identity(spot), numbers.size()));
        }
      }
    }
    return numbers;
  }

  @Override
  public String toString() {
    return fields + " on " + surface;
  }

  private void forEachPart(BiConsumer<GridField, List<Point>> visitor) {
    for (int field = 0; field < fields.size(); field++) {
      for (GridField part : AnyGrid.parts(fields.get(field))) {
        if (!part.owned().isEmpty()) {
          visitor.accept(
              part,
              points(field, part.grid().tile(), part.allocated(), part.owned(), part.layout()));
        }
      }
    }
  }

  private static List<Point> points(
      int field, int tile, Box all, Box owned, @Nullable Layout layout) {
    List<Point> points = new ArrayList<>();
    all.forEach(
        (i, j, k) -> {
          int[] index = {i, j, k};
          long beyond =
              Stream.of(Axis.values())
                  .filter(
                      axis ->
                          index[axis.index()] < owned.begin(axis)
                              || index[axis.index()] >= owned.end(axis))
                  .count();
          points.add(
              new Point(
                  field,
                  tile,
                  owned,
                  i,
                  j,
                  k,
                  layout == null ? 0 : (int) layout.index(i, j, k),
                  (int) beyond));
        });
    return points;
  }

  private Halo halo(Random random, int widest) {
    Halo halo = Halo.NONE;
    for (Axis axis : surface.axes()) {
      halo = halo.with(axis, random.nextInt(widest + 1), random.nextInt(widest + 1));
    }
    return halo;
  }

  private static int height(List<Integer> position) {
    return 1 + Math.floorMod(Randoms.mix(position.hashCode()), 1000);
  }
}
