import module gcl.core;

// Heat spreads over an irregular mesh of triangles: bin/gcl run -n 4 examples/MeshDiffusion.java
// Vertices have global ids, and no rank ever holds more than its own and their neighbours.

final int side = 120;
final long vertices = (long) side * side;
final int steps = 300;

void main() {
  World.run(
      comm -> {
        // Any partition will do. A real solver would get this one from METIS or its mesh file.
        long first = vertices * comm.rank() / comm.size();
        long end = vertices * (comm.rank() + 1) / comm.size();
        long[] owned = LongStream.range(first, end).toArray();
        long[] needed =
            LongStream.of(owned)
                .flatMap(this::neighbours)
                .filter(id -> id < first || id >= end)
                .distinct()
                .toArray();
        try (Mesh mesh = Mesh.open(comm, owned, needed)) {
          DoubleField u = solve(mesh);
          String result =
              String.format(
                  Locale.ROOT,
                  "after %d steps the heat is %.6f, its peak %s and its norm %s",
                  steps,
                  Global.sum(u),
                  Global.normMax(u),
                  Global.norm2(u));
          if (comm.rank() == 0) {
            IO.println(result);
          }
        }
      });
}

DoubleField solve(Mesh mesh) {
  DoubleField u = mesh.doubles("u");
  DoubleField next = mesh.doubles("next");
  int[][] edges = new int[mesh.owned()][];
  double[][] weights = new double[mesh.owned()][];
  for (int v = 0; v < mesh.owned(); v++) {
    long id = mesh.id(v);
    edges[v] = neighbours(id).mapToInt(mesh::index).toArray();
    weights[v] = neighbours(id).mapToDouble(other -> 0.05 / distance(id, other)).toArray();
    u.set(v, Math.abs(id / side - side / 2) < 5 && id % side < 10 ? 100 : 0);
  }

  HaloExchange halo = HaloExchange.plan(u);
  for (int step = 0; step < steps; step++) {
    halo.exchange();
    for (int v = 0; v < mesh.owned(); v++) {
      double inflow = 0;
      for (int e = 0; e < edges[v].length; e++) {
        inflow += weights[v][e] * (u.get(edges[v][e]) - u.get(v));
      }
      next.set(v, u.get(v) + inflow);
    }
    u.swap(next);
  }
  return u;
}

// What follows stands in for a mesh file: a jittered lattice, each square cut by a random diagonal.

LongStream neighbours(long id) {
  LongStream.Builder found = LongStream.builder();
  long x = id % side;
  long y = id / side;
  for (long j = Math.max(y - 1, 0); j <= Math.min(y + 1, side - 1); j++) {
    for (long i = Math.max(x - 1, 0); i <= Math.min(x + 1, side - 1); i++) {
      boolean rising = new SplittableRandom(Math.min(j, y) * side + Math.min(i, x)).nextBoolean();
      if ((i == x) != (j == y) || (i - x) * (j - y) == (rising ? 1 : -1)) {
        found.add(j * side + i);
      }
    }
  }
  return found.build();
}

double distance(long a, long b) {
  double dx = (a % side + jitter(2 * a)) - (b % side + jitter(2 * b));
  double dy = (a / side + jitter(2 * a + 1)) - (b / side + jitter(2 * b + 1));
  return Math.sqrt(dx * dx + dy * dy);
}

double jitter(long seed) {
  return new SplittableRandom(~seed).nextDouble(-0.25, 0.25);
}
