import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import module gcl.stencil;

// The multigrid problem of the NAS Parallel Benchmarks: bin/gcl run -n 4 examples/Multigrid.java S

final Map<String, Integer> sizes = Map.of("S", 32, "W", 128, "A", 256);
final int iterations = 4;

final Weights minusA = new Weights(8.0 / 3, 0, -1.0 / 6, -1.0 / 12);
final Weights smoother = new Weights(-3.0 / 8, 1.0 / 32, -1.0 / 64, 0);
final Weights restriction = new Weights(1.0 / 2, 1.0 / 4, 1.0 / 8, 1.0 / 16);

void main(String[] args) {
  if (args.length != 1 || !sizes.containsKey(args[0])) {
    throw new IllegalArgumentException("Multigrid needs a class; give S, W or A");
  }
  int n = sizes.get(args[0]);
  World.run(
      comm -> {
        try (Grid grid = Grid.of(n, n, n).periodic(X, Y, Z).halo(1).accelerated().open(comm);
            Level finest = new Level(charges(grid), grid.doubles("r"))) {
          finest.residual.run();
          for (int iteration = 1; iteration <= iterations; iteration++) {
            finest.cycle();
            finest.residual.run();
            double norm = Global.norm2(finest.r) / Math.sqrt((double) n * n * n);
            if (comm.rank() == 0) {
              IO.println(String.format(Locale.ROOT, "iteration %d: norm %.12e", iteration, norm));
            }
          }
        }
      });
}

/** One grid's solution u and residual r, and the way down to the coarser grids. */
class Level implements AutoCloseable {
  final DoubleField u;
  final DoubleField r;
  final Stencil residual;
  final Stencil smooth;
  final Optional<CoarseCorrection> correction;

  /** The right-hand side v may be r itself. */
  Level(DoubleField v, DoubleField r) {
    this.r = r;
    u = r.grid().doubles("u");
    residual = add(v, minusA, u, r);
    smooth = add(u, smoother, r, u);
    correction =
        u.domain().size(X) > 2 ? Optional.of(new CoarseCorrection(u, r)) : Optional.empty();
  }

  /** Improves u by a V-cycle, given its residual. */
  void cycle() {
    if (correction.isPresent()) {
      correction.get().correct();
      residual.run();
    }
    smooth.run();
  }

  @Override
  public void close() {
    correction.ifPresent(CoarseCorrection::close);
  }
}

/** The coarse cells beneath a rank's fine ones, and the next level, which may be on fewer ranks. */
class CoarseCorrection implements AutoCloseable {
  final Grid half;
  final Grid merged;
  final Level coarse;
  final Stencil restrict;
  final Stencil clear;
  final Stencil prolong;
  final Redistribution down;
  final Redistribution up;

  CoarseCorrection(DoubleField u, DoubleField r) {
    half = Grids.halved(u.grid()).open(u.grid().communicator());
    merged = Grids.merged(half, 4).open(half.communicator());
    DoubleField transfer = half.doubles("transfer");
    DoubleField residual = merged.doubles("r");
    coarse = new Level(residual, residual);
    restrict = restrict(r, transfer);
    down = Redistribution.plan(transfer, coarse.r);
    clear = Stencil.of((i, j, k) -> coarse.u.set(i, j, k, 0));
    up = Redistribution.plan(coarse.u, transfer);
    prolong = prolong(transfer, u);
  }

  /** Adds to u what the coarser levels make of its residual. */
  void correct() {
    restrict.run();
    down.run();
    clear.run();
    coarse.cycle();
    up.run();
    prolong.run();
  }

  @Override
  public void close() {
    coarse.close();
    merged.close();
    half.close();
  }
}

/** The weights of 27 points. */
record Weights(double centre, double face, double edge, double corner) {
  double at(DoubleField f, int i, int j, int k) {
    return centre * f.get(i, j, k)
        + face * (f.get(i - 1, j, k) + f.get(i + 1, j, k) + plus(f, i, j, k))
        + edge * (plus(f, i - 1, j, k) + plus(f, i + 1, j, k) + cross(f, i, j, k))
        + corner * (cross(f, i - 1, j, k) + cross(f, i + 1, j, k));
  }

  static double plus(DoubleField f, int i, int j, int k) {
    return f.get(i, j - 1, k) + f.get(i, j + 1, k) + f.get(i, j, k - 1) + f.get(i, j, k + 1);
  }

  static double cross(DoubleField f, int i, int j, int k) {
    return (f.get(i, j - 1, k - 1) + f.get(i, j + 1, k - 1))
        + (f.get(i, j - 1, k + 1) + f.get(i, j + 1, k + 1));
  }
}

/** Sets sum to base plus the weighted neighbours in f. */
Stencil add(DoubleField base, Weights weights, DoubleField f, DoubleField sum) {
  return Stencil.of((i, j, k) -> sum.set(i, j, k, base.get(i, j, k) + weights.at(f, i, j, k)));
}

Stencil restrict(DoubleField fine, DoubleField coarse) {
  return Stencil.of(
      (i, j, k) -> coarse.set(i, j, k, restriction.at(fine, 2 * i + 1, 2 * j + 1, 2 * k + 1)));
}

/** Fine index i lies between coarse (i - 1) >> 1 and i >> 1, which are the same if i is odd. */
Stencil prolong(DoubleField coarse, DoubleField fine) {
  return Stencil.of(
      (i, j, k) -> {
        double eight = square(coarse, i, j, (k - 1) >> 1) + square(coarse, i, j, k >> 1);
        fine.set(i, j, k, fine.get(i, j, k) + eight / 8);
      });
}

double square(DoubleField coarse, int i, int j, int plane) {
  return (coarse.get((i - 1) >> 1, (j - 1) >> 1, plane) + coarse.get(i >> 1, (j - 1) >> 1, plane))
      + (coarse.get((i - 1) >> 1, j >> 1, plane) + coarse.get(i >> 1, j >> 1, plane));
}

/** Returns +1 at the ten largest of the benchmark's random numbers, and -1 at the ten smallest. */
DoubleField charges(Grid grid) {
  DoubleField v = grid.doubles("v");
  try (DoubleField x = grid.doubles("x")) {
    long n = x.domain().size(X);
    x.owned().forEach((i, j, k) -> x.set(i, j, k, random(1 + i + n * j + n * n * k)));
    for (int pair = 0; pair < 10; pair++) {
      charge(Global.max(x), 1, v, x);
      charge(Global.min(x), -1, v, x);
    }
  }
  return v;
}

void charge(CellValue cell, double sign, DoubleField v, DoubleField x) {
  if (v.owned().contains(cell.i(), cell.j(), cell.k())) {
    v.set(cell.i(), cell.j(), cell.k(), sign);
    x.set(cell.i(), cell.j(), cell.k(), 0.5); // so that the next search skips it
  }
}

/** Returns number m of the sequence 314159265 * (5^13)^m mod 2^46, as a fraction. */
double random(long m) {
  long x = 314159265;
  for (long power = 1220703125; m > 0; m >>= 1, power *= power) {
    x *= (m & 1) == 1 ? power : 1;
  }
  return (x & ((1L << 46) - 1)) * 0x1p-46;
}
