import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import module gcl.stencil;

// A cosine bell goes once round the cubed sphere, over four of its corners (Williamson's test 1):
//   bin/gcl run -n 6 examples/CosineBell.java [CELLS_ALONG_A_TILE [PICTURE.svg]]
// The scheme is finite volumes of second order, on the equiangular grid of a sphere of radius 1.
// The error that it prints is the share of the mass that ends in the wrong place. It is 0.16 with
// 48 cells, and a quarter of that or less with twice as many.

/** Each tile's x, y and outward direction in space. */
final Point[][] frames = {
  {new Point(0, 1, 0), new Point(0, 0, 1), new Point(1, 0, 0)},
  {new Point(-1, 0, 0), new Point(0, 0, 1), new Point(0, 1, 0)},
  {new Point(-1, 0, 0), new Point(0, -1, 0), new Point(0, 0, 1)},
  {new Point(0, 0, -1), new Point(0, -1, 0), new Point(-1, 0, 0)},
  {new Point(0, 0, -1), new Point(1, 0, 0), new Point(0, -1, 0)},
  {new Point(0, 1, 0), new Point(1, 0, 0), new Point(0, 0, -1)}
};

final Point axis = new Point(-Math.sqrt(0.5), 0, Math.sqrt(0.5));
final Point start = new Point(0, -1, 0);
final double radius = 1.0 / 3;
final int snapshots = 8;
int n;

record Point(double x, double y, double z) {
  double dot(Point other) {
    return x * other.x + y * other.y + z * other.z;
  }

  Point plus(double factor, Point other) {
    return new Point(x + factor * other.x, y + factor * other.y, z + factor * other.z);
  }
}

/** What crosses the cells' western and southern faces. */
record Flow(BlockField<DoubleField> x, BlockField<DoubleField> y) {}

interface Formula {
  double at(int tile, int i, int j);
}

void main(String[] args) {
  n = args.length > 0 ? Integer.parseInt(args[0]) : 48;
  Path picture = Path.of(args.length > 1 ? args[1] : "bell.svg");
  World.run(
      comm -> {
        try (BlockGrid sphere = BlockGrid.cubedSphere(n).halo(2).accelerated().open(comm)) {
          draw(simulate(sphere), picture);
        }
      });
}

/** Returns the bell at some moments of its way, all in one field. */
BlockField<DoubleField> simulate(BlockGrid sphere) {
  BlockField<DoubleField> area = set(sphere.doubles("area"), this::area);
  BlockField<DoubleField> exact = set(sphere.doubles("exact"), this::bell);
  BlockField<DoubleField> q = set(sphere.doubles("q"), this::bell);
  BlockField<DoubleField> trail = sphere.doubles("trail");
  int steps = snapshots * n;
  Runnable timeStep = timeStep(sphere, q, area, 2 * Math.PI / steps);
  BlockStencil snapshot =
      Stencil.of(
          sphere,
          b ->
              (i, j, _) ->
                  trail.on(b).set(i, j, Math.max(trail.on(b).get(i, j), q.on(b).get(i, j))));

  for (int step = 1; step <= steps; step++) {
    timeStep.run();
    if (step % n == 0) {
      snapshot.run();
    }
  }

  double before = Global.dot(exact, area);
  double after = Global.dot(q, area);
  double wrong =
      Stencil.sum(
              sphere,
              b ->
                  (i, j, _) ->
                      area.on(b).get(i, j) * Math.abs(q.on(b).get(i, j) - exact.on(b).get(i, j)))
          .run();
  if (sphere.communicator().rank() == 0) {
    IO.println("mass " + before + " at the start and " + after + " at the end");
    IO.println("error " + wrong / before);
  }
  return trail;
}

/** Returns one step of the three-stage Runge-Kutta scheme. */
Runnable timeStep(
    BlockGrid sphere, BlockField<DoubleField> q, BlockField<DoubleField> area, double dt) {
  Flow wind = flow(sphere, "wind");
  set(wind.x, (tile, i, j) -> stream(tile, i, j) - stream(tile, i, j + 1));
  set(wind.y, (tile, i, j) -> stream(tile, i + 1, j) - stream(tile, i, j));
  Flow flux = flow(sphere, "flux");
  BlockField<DoubleField> stage = set(sphere.doubles("stage"), this::bell);
  double[] span = {0};
  List<BlockStencil> stencils =
      List.of(
          Stencil.of(sphere, b -> upwindFlux(stage.on(b), wind.x.on(b), flux.x.on(b), 1, 0)),
          Stencil.of(sphere, b -> upwindFlux(stage.on(b), wind.y.on(b), flux.y.on(b), 0, 1)),
          Stencil.of(
              sphere,
              b ->
                  (i, j, _) ->
                      stage
                          .on(b)
                          .set(
                              i,
                              j,
                              q.on(b).get(i, j)
                                  + span[0] * inflow(flux, b, i, j) / area.on(b).get(i, j))));
  BlockStencil keep =
      Stencil.of(sphere, b -> (i, j, _) -> q.on(b).set(i, j, stage.on(b).get(i, j)));
  return () -> {
    for (int parts = 3; parts > 0; parts--) {
      span[0] = dt / parts;
      stencils.forEach(BlockStencil::run);
    }
    keep.run();
  };
}

/** Both tiles at an edge get the flux of one of them, so the mass is conserved. */
Flow flow(BlockGrid sphere, String name) {
  var flow =
      new Flow(
          sphere.field(name + " x", spec -> spec.staggered(X).vector(X).doubles()),
          sphere.field(name + " y", spec -> spec.staggered(Y).vector(Y).doubles()));
  sphere.partners(flow.x, flow.y);
  return flow;
}

/** A face's value comes from two cells upwind and one downwind, along (di, dj). */
Stencil.Body upwindFlux(DoubleField q, DoubleField wind, DoubleField flux, int di, int dj) {
  return (i, j, _) -> {
    double behind = q.get(i - di, j - dj);
    double ahead = q.get(i, j);
    double face =
        wind.get(i, j) > 0
            ? 5 * behind + 2 * ahead - q.get(i - 2 * di, j - 2 * dj)
            : 5 * ahead + 2 * behind - q.get(i + di, j + dj);
    flux.set(i, j, wind.get(i, j) * face / 6);
  };
}

double inflow(Flow flux, Grid block, int i, int j) {
  DoubleField x = flux.x.on(block);
  DoubleField y = flux.y.on(block);
  return x.get(i, j) - x.get(i + 1, j) + y.get(i, j) - y.get(i, j + 1);
}

BlockField<DoubleField> set(BlockField<DoubleField> field, Formula formula) {
  for (DoubleField part : field.parts()) {
    part.owned().forEach((i, j, _) -> part.set(i, j, formula.at(part.grid().tile(), i, j)));
  }
  return field;
}

double bell(int tile, int i, int j) {
  double distance = StrictMath.acos(Math.min(1, start.dot(point(tile, i + 0.5, j + 0.5))));
  return distance < radius ? (1 + StrictMath.cos(Math.PI * distance / radius)) / 2 : 0;
}

/** Returns the stream function of the rotation at a cell's south-western corner. */
double stream(int tile, int i, int j) {
  return -axis.dot(point(tile, i, j));
}

double area(int tile, int i, int j) {
  return fromMiddle(i + 1, j + 1) - fromMiddle(i, j + 1) - fromMiddle(i + 1, j) + fromMiddle(i, j);
}

/** Returns the area between a tile's middle and a vertex. */
double fromMiddle(int i, int j) {
  double x = onCube(i);
  double y = onCube(j);
  return StrictMath.atan(x * y / Math.sqrt(1 + x * x + y * y));
}

Point point(int tile, double i, double j) {
  Point onCube = frames[tile][2].plus(onCube(i), frames[tile][0]).plus(onCube(j), frames[tile][1]);
  return new Point(0, 0, 0).plus(1 / Math.sqrt(onCube.dot(onCube)), onCube);
}

double onCube(double cells) {
  return StrictMath.tan((cells / n - 0.5) * Math.PI / 2);
}

/** Draws each cell as a dot at its longitude and latitude, with a shade for each tile. */
void draw(BlockField<DoubleField> field, Path path) throws IOException {
  var svg =
      new StringBuilder("<svg xmlns='http://www.w3.org/2000/svg' viewBox='-180 -90 360 180'>\n");
  svg.append(
      "<path d='M-180 -90h360v180h-360z' fill='#b9b9b9'/>\n"); // the dots thin out at the poles
  for (int tile = 0; tile < frames.length; tile++) {
    int own = tile;
    Tiles.read(field, tile, whole -> svg.append(dots(own, Global.gather(0, whole))));
  }
  if (field.grid().communicator().rank() == 0) {
    Files.writeString(path, svg + "</svg>\n");
  }
}

String dots(int tile, double[] cells) {
  var dots = new Formatter(Locale.ROOT);
  for (int cell = 0; cell < cells.length; cell++) {
    Point at = point(tile, cell % n + 0.5, cell / n + 0.5);
    int grey = 235 - 25 * (tile % 3);
    int pale = (int) (grey * (1 - Math.clamp(cells[cell], 0, 1)));
    dots.format(
        "<circle cx='%.2f' cy='%.2f' r='%.2f' fill='#%02x%02x%02x'/>\n",
        Math.toDegrees(StrictMath.atan2(at.y, at.x)),
        -Math.toDegrees(StrictMath.asin(at.z)),
        80.0 / n,
        pale,
        pale,
        grey);
  }
  return dots.toString();
}
