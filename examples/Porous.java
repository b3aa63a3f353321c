import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import module gcl.stencil;

// The permeability of a porous solid, by lattice Boltzmann (D3Q19) on its fluid voxels alone.
//   bin/gcl run -n 4 examples/Porous.java 32               a periodic array of spheres
//   bin/gcl run -n 4 examples/Porous.java slit 16          the flow between two plates
//   bin/gcl run -n 4 examples/Porous.java FILE NX NY NZ    raw bytes, x fastest; 0 is fluid
// With --device=gpu before the file's name it runs on a GPU, and prints the same.

static final int Q = 19;
static final int[] CX = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
static final int[] CY = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
static final int[] CZ = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};

static final double TAU = 0.5 + Math.sqrt(3) / 4; // puts a flat wall half way between two voxels
static final double VISCOSITY = (TAU - 0.5) / 3;
static final double FORCE = 1e-6;

record Flow(DoubleField velocity, double permeability) {}

void main(String[] args) {
  IntUnaryOperator size = n -> Integer.parseInt(args[n]);
  if (args.length == 4) {
    GridSpec box = box(size.applyAsInt(1), size.applyAsInt(2), size.applyAsInt(3));
    World.run(comm -> rock(comm, Path.of(args[0]), box));
  } else if (args.length == 2 && args[0].equals("slit")) {
    World.run(comm -> slit(comm, size.applyAsInt(1)));
  } else if (String.join(" ", args).matches("\\d*")) {
    World.run(comm -> spheres(comm, args.length == 0 ? 24 : size.applyAsInt(0)));
  } else {
    throw new IllegalArgumentException("give N, or slit N, or FILE NX NY NZ");
  }
}

void spheres(Communicator comm, int n) {
  double c = (n - 1) / 2.0;
  double r = n * Math.cbrt(3 * 0.216 / (4 * Math.PI));
  Mask fluid = Mask.of((i, j, k) -> Math.hypot(Math.hypot(i - c, j - c), k - c) >= r);
  try (SparseGrid pores = SparseGrid.open(comm, box(n, n, n), fluid)) {
    double drag = Math.pow(n, 3) / (6 * Math.PI * r * flow(pores).permeability());
    print(comm, "drag %.4f; Zick and Homsy have 7.442 at this solid fraction, 0.216", drag);
  }
}

void slit(Communicator comm, int n) {
  try (SparseGrid pores = SparseGrid.open(comm, box(2, n + 1, 2), Mask.of((_, j, _) -> j < n))) {
    DoubleField u = flow(pores).velocity();
    double a = FORCE / (2 * VISCOSITY);
    var error = Stencil.max((i, j, k) -> Math.abs(u.get(i, j, k) - a * (j + 0.5) * (n - j - 0.5)));
    print(comm, "off Poiseuille's profile by %.1e of its peak", error.run() / Global.normMax(u));
  }
}

void rock(Communicator comm, Path file, GridSpec box) {
  try (Grid image = box.open(comm)) {
    IntField fluid = image.field("fluid").ints();
    RawVolume.of(file, ScalarType.BYTE, ByteOrder.LITTLE_ENDIAN).readInto(fluid);
    Stencil.of((i, j, k) -> fluid.set(i, j, k, fluid.get(i, j, k) == 0 ? 1 : 0)).run();
    try (SparseGrid pores = SparseGrid.open(comm, box, Mask.of(fluid))) {
      flow(pores);
    }
  }
}

/** Drives the fluid along x until its flow is steady. The populations start at rest, as 0. */
Flow flow(SparseGrid pores) {
  double voxels = (double) pores.dense().decomposition().domain().cells();
  if (pores.globalCount() == voxels) {
    throw new IllegalArgumentException("no voxel is solid, so the flow has no steady state");
  }
  print(pores.communicator(), "porosity %.4f", pores.globalCount() / voxels);
  DoubleField f = pores.field("f").components(Q).planar().doubles();
  DoubleField next = pores.field("next").components(Q).planar().doubles();
  DoubleField u = pores.doubles("u");
  Stencil relax = Stencil.of((i, j, k) -> collide(pull(pores, f, i, j, k), next, i, j, k));
  // In a closed pore the momentum swings from step to step, so this takes the mean of two.
  Stencil measure =
      Stencil.of(
          (i, j, k) -> {
            double now = momentum(pull(pores, f, i, j, k), CX);
            u.set(i, j, k, (now + momentum(pull(pores, next, i, j, k), CX) + FORCE) / 2);
          });
  Sequence step = Sequence.of(relax).thenSwap(f, next);
  double flux = 0;
  double before;
  do {
    step.repeat(100);
    measure.run();
    before = flux;
    flux = Global.sum(u);
  } while (Math.abs(flux - before) > 1e-7 * Math.abs(flux) + 1e-9 * FORCE);
  double permeability = VISCOSITY * flux / voxels / FORCE;
  print(pores.communicator(), "permeability %s voxels^2", permeability);
  return new Flow(u, permeability);
}

/** Returns what streams into a cell. What would come from a solid is its own, bounced back. */
double[] pull(SparseGrid pores, DoubleField f, int i, int j, int k) {
  double[] in = new double[Q];
  for (int q = 0; q < Q; q++) {
    int opposite = q == 0 ? 0 : q % 2 == 1 ? q + 1 : q - 1;
    boolean isFluid = pores.has(i - CX[q], j - CY[q], k - CZ[q]);
    in[q] = isFluid ? f.get(i - CX[q], j - CY[q], k - CZ[q], q) : f.get(i, j, k, opposite);
  }
  return in;
}

/** Relaxes towards the equilibrium of an incompressible fluid, with the force as Guo adds it. */
void collide(double[] in, DoubleField next, int i, int j, int k) {
  double density = 0;
  for (double population : in) {
    density += population;
  }
  double ux = momentum(in, CX) + FORCE / 2;
  double uy = momentum(in, CY);
  double uz = momentum(in, CZ);
  double atRest = density - 1.5 * (ux * ux + uy * uy + uz * uz);
  for (int q = 0; q < Q; q++) {
    double weight = q == 0 ? 1.0 / 3 : q < 7 ? 1.0 / 18 : 1.0 / 36;
    double cu = times(CX[q], ux) + times(CY[q], uy) + times(CZ[q], uz);
    double relaxed = (1 - 1 / TAU) * in[q] + weight / TAU * (atRest + cu * (3 + 4.5 * cu));
    next.set(i, j, k, q, relaxed + times(CX[q], 3 * weight * (1 - 0.5 / TAU) * FORCE));
  }
}

double momentum(double[] populations, int[] velocities) {
  double sum = -0.0;
  for (int q = 0; q < Q; q++) {
    sum += times(velocities[q], populations[q]);
  }
  return sum;
}

/** Adding -0.0 changes no value, so a stencil leaves such terms out. */
double times(int velocity, double value) {
  return velocity == 0 ? -0.0 : velocity * value;
}

GridSpec box(int nx, int ny, int nz) {
  return Grid.of(nx, ny, nz).periodic(X, Y, Z).halo(1).accelerated();
}

void print(Communicator comm, String format, double number) {
  if (comm.rank() == 0) {
    IO.println(String.format(Locale.ROOT, format, number));
  }
}
