package gcl.programs.md;

import gcl.comm.Communicator;
import gcl.grid.Device;
import gcl.grid.DeviceBuffer;
import gcl.grid.DeviceField;
import gcl.grid.DeviceMode;
import gcl.grid.Grid;
import gcl.memory.ScalarType;
import gcl.particle.ParticleAttribute;
import gcl.particle.ParticleExchange;
import gcl.programs.md.DeviceKernels.MdKernel;
import gcl.programs.md.Potential.Eam;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Steps on a device, and leaves migration and the neighbour lists to the host.
 *
 * <p>To ask at every step whether the lists still hold would make the host wait, which the modes
 * {@code async} and {@code gpu} are there to avoid. So it queues a batch of as many steps as the
 * fastest atom seems to allow, and asks afterwards. Between batches the host has the positions and
 * momenta, so it can take back a batch in which some atom went too far.
 */
final class DeviceStepper extends Stepper {
  /** This bounds the work that is lost with a batch. */
  private static final int LONGEST_BATCH = 25;

  private final Device device;
  private final DeviceKernels kernels;
  private final DeviceField model;
  private final DeviceLists lists;
  private final ParticleAttribute<double[]> positions;
  private final ParticleAttribute<double[]> forces;
  private final ParticleAttribute<double[]> atBuild;
  private final ParticleAttribute<double[]> farthest;
  private final ParticleAttribute<double[]> slopes;
  private final ParticleAttribute<double[]> energies;
  private final ParticleExchange positionHalo;
  private final Optional<ParticleExchange> slopeHalo;

  /** The steps that the lists are expected to last, the same on all ranks. */
  private int stepsLeft;

  DeviceStepper(Communicator comm, Device device, MdSetup setup) {
    super(comm, setup);
    this.device = device;
    double[] constants = DeviceKernels.model(setup);
    model =
        Grid.of(constants.length).open(comm.self()).field("model").on(device, ScalarType.DOUBLE);
    model.upload(MemorySegment.ofArray(constants));
    kernels = new DeviceKernels(device);
    lists = new DeviceLists(atoms, device, setup);
    positions = atoms.positions();
    forces = atoms.doubles("force", 3);
    atBuild = atoms.doubles("position at the build", 3);
    farthest = atoms.doubles("farthest move, squared", 1);
    slopes = atoms.doubles("embedding slope", 1);
    energies = atoms.doubles("energy", 1);
    positionHalo = ParticleExchange.plan(positions.on(device));
    slopeHalo =
        setup.potential() instanceof Eam
            ? Optional.of(ParticleExchange.plan(slopes.on(device)))
            : Optional.empty();
    Atoms.fill(atoms, momenta, setup);
    rebuild();
    computeForces();
    saveOnHost(0);
  }

  @Override
  void advance(int steps) {
    for (int last = step + steps; step < last; ) {
      int batch = Math.min(last - step, stepsLeft);
      if (batch == 0 || !tryBatch(batch)) {
        stepWithNewLists();
      }
    }
  }

  @Override
  double potentialEnergy() {
    energies.on(device).download();
    return Arrays.stream(energies.array(), 0, atoms.owned()).sum();
  }

  @Override
  public void close() {
    device.finish();
    super.close();
    lists.close();
    model.grid().close();
  }

  /** Takes these steps if the lists hold through them all, and otherwise none. */
  private boolean tryBatch(int steps) {
    for (int n = 0; n < steps; n++) {
      kernels.launch(MdKernel.DRIFT);
      exchange(positionHalo);
      computeForces();
      kernels.launch(MdKernel.KICK);
    }
    farthest.on(device).download();
    clock.charge(MdPhase.FORCES);
    double[] squares = farthest.array();
    double moved = rootOfGreatest(atom -> squares[atom]);
    if (moved > Neighbours.SKIN / 2) {
      upload(positions, momenta);
      computeForces();
      return false;
    }
    step += steps;
    saveOnHost(moved);
    return true;
  }

  private void stepWithNewLists() {
    step++;
    kernels.launch(MdKernel.DRIFT);
    download(positions, momenta);
    double[] r = positions.array();
    double[] from = atBuild.array();
    double moved =
        rootOfGreatest(n -> Neighbours.square(r[3 * n], r[3 * n + 1], r[3 * n + 2], from, n));
    BlowUp.checkMove(step, moved, setup.potential());
    rebuild();
    computeForces();
    kernels.launch(MdKernel.KICK);
    saveOnHost(0);
  }

  /** Gives the host the state of this step, and plans the next batch. */
  private void saveOnHost(double moved) {
    download(positions, momenta);
    double[] p = momenta.array();
    double[] rest = new double[3];
    double speed =
        rootOfGreatest(n -> Neighbours.square(p[3 * n], p[3 * n + 1], p[3 * n + 2], rest, 0))
            / mass;
    stepsLeft = (int) Math.min(LONGEST_BATCH, (Neighbours.SKIN / 2 - moved) / (speed * setup.dt()));
  }

  /** Nothing is in flight here, so this is where device memory is allocated and freed. */
  private void rebuild() {
    atoms.migrate();
    clock.charge(MdPhase.HALO);
    atoms.reorder(lists.orderByCell());
    clock.charge(MdPhase.NEIGHBOURS);
    atoms.findGhosts(lists.reach(), atoms.positions());
    clock.charge(MdPhase.HALO);
    lists.build();
    System.arraycopy(positions.array(), 0, atBuild.array(), 0, 3 * atoms.owned());
    Arrays.fill(farthest.array(), 0);
    upload(positions, momenta, atBuild, farthest);
    List<DeviceBuffer> buffers = new ArrayList<>(List.of(model, lists.field()));
    Stream.of(positions, momenta, forces, atBuild, farthest, slopes, energies)
        .forEach(attribute -> buffers.add(attribute.on(device)));
    kernels.bind(atoms.owned(), buffers);
    clock.charge(MdPhase.NEIGHBOURS);
  }

  private void computeForces() {
    if (slopeHalo.isPresent()) {
      kernels.launch(MdKernel.EMBED);
      exchange(slopeHalo.get());
      kernels.launch(MdKernel.EMBEDDED_FORCES);
    } else {
      kernels.launch(MdKernel.LENNARD_JONES);
    }
  }

  /** Where the queue drives it, an exchange's time on the device counts with the kernels'. */
  private void exchange(ParticleExchange halo) {
    if (device.mode() == DeviceMode.MPI || device.mode() == DeviceMode.SYNC) {
      device.finish(); // the exchange would wait for the kernels too, and be charged for them
    }
    clock.charge(MdPhase.FORCES);
    halo.exchange();
    clock.charge(MdPhase.HALO);
  }

  private void upload(ParticleAttribute<?>... attributes) {
    Stream.of(attributes).forEach(attribute -> attribute.on(device).upload());
  }

  private void download(ParticleAttribute<?>... attributes) {
    Stream.of(attributes).forEach(attribute -> attribute.on(device).download());
    clock.charge(MdPhase.FORCES);
  }

  /** Returns the root of the greatest square among all ranks' atoms. */
  private double rootOfGreatest(IntToDoubleFunction square) {
    return rootOfGreatest(IntStream.range(0, atoms.owned()).mapToDouble(square).max().orElse(0));
  }
}
