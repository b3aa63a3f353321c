package gcl.programs.md;

/**
 * Moves one rank's atoms by velocity Verlet, on the CPU or on a device. A new one has dealt the
 * atoms to their owners and computed their forces, so it has the totals of step 0.
 */
interface Stepper extends AutoCloseable {
  /** What the time of a step is divided among. */
  enum Phase {
    /** Densities, embedding and forces. */
    FORCES,
    /** Building the neighbour lists. */
    NEIGHBOURS,
    /** Moving momenta and positions on. */
    INTEGRATION,
    /** Migration, ghosts and their refreshes, with the wait for the neighbours. */
    HALO,
    /** Sums and maxima over all ranks, with the wait for the slowest. */
    REDUCTIONS
  }

  /**
   * What one rank's owned atoms add up to.
   *
   * @param potential in eV, with half of each pair that another rank or a periodic image shares
   * @param kinetic in eV
   */
  record LocalSums(double potential, double kinetic, long atoms) {}

  /**
   * Takes steps, of which only the last has to compute energies. Collective.
   *
   * @throws BlowUp on all ranks together
   */
  void advance(int steps);

  /** Returns this rank's totals after the latest step. Local. */
  LocalSums totals();

  @Override
  void close();
}
