package gcl.programs.md;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.particle.ParticleAttribute;
import gcl.particle.Particles;

/**
 * One rank's share of the atoms before the first step. It is a block of whole unit cells, and
 * displaced, so some atoms lie in a neighbour's part of the box or outside it until they migrate.
 */
final class Atoms {
  private static final Axis[] AXES = {X, Y, Z};

  private final MdSetup setup;
  private final double[] positions;
  private final double[] momenta;
  private int count;

  private Atoms(MdSetup setup, double[] positions, double[] momenta) {
    this.setup = setup;
    this.positions = positions;
    this.momenta = momenta;
  }

  /** Opens the crystal's periodic box, with no atoms yet. Collective. */
  static Particles box(MdSetup setup, Communicator comm) {
    Crystal crystal = setup.crystal();
    return Particles.in(crystal.length(X), crystal.length(Y), crystal.length(Z))
        .periodic(X, Y, Z)
        .ranks(setup.grid().x(), setup.grid().y(), setup.grid().z())
        .open(comm);
  }

  /** Adds the caller's atoms, with no net momentum and at the exact temperature. Collective. */
  static void fill(Particles box, ParticleAttribute<double[]> momenta, MdSetup setup) {
    Communicator comm = box.communicator();
    int[] begin = corner(setup, comm.rank(), 0);
    int[] end = corner(setup, comm.rank(), 1);
    int cells = (end[0] - begin[0]) * (end[1] - begin[1]) * (end[2] - begin[2]);
    box.add(Crystal.ATOMS_IN_A_CELL * cells);
    var atoms = new Atoms(setup, box.positions().array(), momenta.array());
    for (int ix = begin[0]; ix < end[0]; ix++) {
      for (int iy = begin[1]; iy < end[1]; iy++) {
        for (int iz = begin[2]; iz < end[2]; iz++) {
          atoms.addCell(ix, iy, iz);
        }
      }
    }
    atoms.removeDrift(comm);
    atoms.scaleToTemperature(comm);
  }

  /** Returns the kinetic energy of the first {@code count} atoms, whose momenta are x, y, z. */
  static double kineticEnergy(double[] momenta, int count, double mass) {
    double sum = 0;
    for (int n = 0; n < 3 * count; n++) {
      sum += momenta[n] * momenta[n];
    }
    return 0.5 * sum / mass;
  }

  private static int[] corner(MdSetup setup, int rank, int offset) {
    var corner = new int[3];
    for (int d = 0; d < 3; d++) {
      long place = (long) setup.grid().coordinate(rank, AXES[d]) + offset;
      corner[d] = (int) (place * setup.crystal().cells(AXES[d]) / setup.grid().size(AXES[d]));
    }
    return corner;
  }

  private void addCell(int... cell) {
    Crystal crystal = setup.crystal();
    for (int basis = 0; basis < Crystal.ATOMS_IN_A_CELL; basis++) {
      long id = crystal.id(cell[0], cell[1], cell[2], basis);
      var kicks = new AtomRandom(id, AtomRandom.MOMENTA);
      var shifts = new AtomRandom(id, AtomRandom.DISPLACEMENTS);
      for (int d = 0; d < 3; d++) {
        double site = crystal.site(cell[d], basis, d);
        positions[3 * count + d] = site + shifts.symmetric() * setup.displacement();
        momenta[3 * count + d] = kicks.gaussian();
      }
      count++;
    }
  }

  private void removeDrift(Communicator comm) {
    var sums = new double[3];
    for (int n = 0; n < 3 * count; n++) {
      sums[n % 3] += momenta[n];
    }
    comm.allReduce(Span.of(sums), Reduction.SUM);
    double all = (double) setup.crystal().atoms();
    for (int n = 0; n < 3 * count; n++) {
      momenta[n] -= sums[n % 3] / all;
    }
  }

  private void scaleToTemperature(Communicator comm) {
    double mass = setup.potential().element().mass();
    double kinetic = comm.allReduce(kineticEnergy(momenta, count, mass), Reduction.SUM);
    double wanted = 1.5 * Units.BOLTZMANN * setup.temperature() * (double) setup.crystal().atoms();
    double factor = Math.sqrt(wanted / kinetic);
    for (int n = 0; n < 3 * count; n++) {
      momenta[n] *= factor;
    }
  }

  /** CoMD's random numbers. Each atom has streams of its own, so no process grid changes them. */
  static final class AtomRandom {
    static final int MOMENTA = 123;
    static final int DISPLACEMENTS = 457;

    private static final long MULTIPLIER = 437799614237992725L;
    private static final long MODULUS = (1L << 61) - 1;
    private static final int DROPPED = 10;

    private long state;

    AtomRandom(long id, int stream) {
      state = (hash(id) << 32) + hash(id + stream);
      for (int n = 0; n < DROPPED; n++) {
        next();
      }
    }

    long state() {
      return state;
    }

    /** Returns a number that is uniform between -1 and 1. */
    double symmetric() {
      return 2 * (0x1p-61 * (double) next()) - 1;
    }

    /** Returns a number that is normal, with mean 0 and variance 1. */
    double gaussian() {
      while (true) {
        double v1 = symmetric();
        double v2 = symmetric();
        double q = v1 * v1 + v2 * v2;
        if (q > 0 && q < 1) {
          return v2 * Math.sqrt(-2 * Math.log(q) / q);
        }
      }
    }

    private long next() {
      state = Long.remainderUnsigned(state * MULTIPLIER, MODULUS);
      return state;
    }

    private static long hash(long x) {
      return (2654435761L * x) & 0xffffffffL;
    }
  }
}
