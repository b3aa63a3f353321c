package gcl.programs.md;

import gcl.geometry.Box;
import gcl.grid.Device;
import gcl.grid.DeviceBuffer;
import gcl.grid.DeviceKernel;
import gcl.programs.KernelSource;
import gcl.programs.md.Potential.Eam;
import gcl.programs.md.Potential.LennardJones;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;

/** The kernels of {@code md.cl}, loaded on one rank's device. */
final class DeviceKernels {
  enum MdKernel {
    DRIFT,
    KICK,
    LENNARD_JONES,
    EMBED,
    EMBEDDED_FORCES;

    /** Returns its name in the source. */
    String entry() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Map<MdKernel, DeviceKernel> kernels = new EnumMap<>(MdKernel.class);
  private Box atoms = Box.of(0, 1, 1);
  private Object[] buffers = {};

  /** Loads the kernels. A driver may wait for the whole device here, so nothing is in flight. */
  DeviceKernels(Device device) {
    String source = KernelSource.of(device, DeviceKernels.class, "md");
    for (MdKernel kernel : MdKernel.values()) {
      kernels.put(kernel, device.load(source, kernel.entry()));
    }
  }

  /** Lays out what the kernels know of a run, as the {@code Model} in {@code md.cl}. */
  static double[] model(MdSetup setup) {
    Potential potential = setup.potential();
    DoubleStream.Builder model = DoubleStream.builder();
    model.add(setup.dt()).add(potential.element().mass());
    model.add(potential.cutoff() * potential.cutoff());
    List<Table> tables =
        switch (potential) {
          case LennardJones lj -> {
            double square = lj.sigma() * lj.sigma();
            model.add(square).add(lj.epsilon()).add(-lj.energy(square)); // unshifted, 0 at sigma
            yield Collections.nCopies(3, new Table(new double[1], 1)); // never read
          }
          case Eam eam -> {
            model.add(0).add(0).add(0);
            yield List.of(eam.pair(), eam.density(), eam.embedding());
          }
        };
    int first = 0;
    for (Table table : tables) {
      model.add(first).add(table.size()).add(1 / table.spacing());
      first += table.padded().length;
    }
    tables.forEach(table -> DoubleStream.of(table.padded()).forEach(model));
    return model.build().toArray();
  }

  /** Sets the arguments of all later launches, in the order of the source. */
  void bind(int count, List<DeviceBuffer> all) {
    atoms = Box.of(count, 1, 1);
    buffers = all.toArray();
  }

  /** Queues a kernel with a lane for each atom, and does not wait. */
  void launch(MdKernel kernel) {
    Objects.requireNonNull(kernels.get(kernel)).launch(atoms, buffers);
  }
}
