package gcl.programs.md;

import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.Grid;
import gcl.memory.ScalarType;
import gcl.particle.Particles;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Verlet lists for the kernels, built on the host: each owned atom has all atoms within the cutoff
 * and the skin. The first row of the table counts them, and row k holds every atom's kth, so that
 * adjacent lanes read adjacent words.
 */
final class DeviceLists implements AutoCloseable {
  /** The most cells that a field can have. */
  private static final int MOST_ENTRIES = 1 << 30;

  private final Particles atoms;
  private final Device device;
  private final double reach;
  private final LinkCells cells;
  private final int[] runs = new int[LinkCells.MOST_RUN_BOUNDS];
  private int[] table = new int[1];
  private DeviceField field;

  DeviceLists(Particles atoms, Device device, MdSetup setup) {
    this.atoms = atoms;
    this.device = device;
    reach = setup.potential().cutoff() + Neighbours.SKIN;
    cells = new LinkCells(atoms, reach, setup.crystal().density());
    field = allocate();
  }

  /** Returns the distance up to which ghosts are needed. */
  double reach() {
    return reach;
  }

  /** Returns the table on the device, which a {@link #build} may replace. */
  DeviceField field() {
    return field;
  }

  /** Returns an order of the owned atoms in which neighbours are close in memory. */
  int[] orderByCell() {
    int[] order = new int[atoms.owned()];
    cells.sort(atoms.positions().array(), order.length, order);
    return order;
  }

  /** Lists the present atoms' neighbours, and uploads them. */
  void build() {
    double[] positions = atoms.positions().array();
    int[] atomInSlot = new int[atoms.size()];
    cells.sort(positions, atomInSlot.length, atomInSlot);
    double[] bySlot = new double[3 * atomInSlot.length];
    Arrays.setAll(bySlot, n -> positions[3 * atomInSlot[n / 3] + n % 3]);
    makeRoom(1);
    Arrays.fill(table, 0, atoms.owned(), 0);
    for (int slot = 0; slot < atomInSlot.length; slot++) {
      listPairsAfter(slot, bySlot, atomInSlot);
    }
    if (field.layout().length() < table.length) {
      close();
      field = allocate();
    }
    field.upload(MemorySegment.ofArray(table));
  }

  @Override
  public void close() {
    field.grid().close();
  }

  private void listPairsAfter(int slot, double[] bySlot, int[] atomInSlot) {
    double x = bySlot[3 * slot];
    double y = bySlot[3 * slot + 1];
    double z = bySlot[3 * slot + 2];
    int count = cells.runsAfter(slot, bySlot, runs);
    for (int n = 0; n < count; n += 2) {
      for (int other = runs[n]; other < runs[n + 1]; other++) {
        if (Neighbours.square(x, y, z, bySlot, other) <= reach * reach) {
          list(atomInSlot[slot], atomInSlot[other]);
          list(atomInSlot[other], atomInSlot[slot]);
        }
      }
    }
  }

  private void list(int atom, int neighbour) {
    int owned = atoms.owned();
    if (atom < owned) {
      int row = ++table[atom];
      makeRoom(row + 1);
      table[row * owned + atom] = neighbour;
    }
  }

  private void makeRoom(int rows) {
    long needed = (long) rows * atoms.owned();
    if (needed > MOST_ENTRIES) {
      throw new IllegalArgumentException(
          "the neighbours of %d atoms are more than a device's limit of 2^30; use more ranks or fewer cells"
              .formatted(atoms.owned()));
    }
    if (needed > table.length) {
      table = Arrays.copyOf(table, (int) Math.min(needed + needed / 4, MOST_ENTRIES));
    }
  }

  private DeviceField allocate() {
    Grid entries = Grid.of(table.length).open(atoms.communicator().self());
    return entries.field("neighbours").on(device, ScalarType.INT);
  }
}
