package gcl.programs.md;

import gcl.grid.Device;
import gcl.programs.md.Potential.Eam;
import gcl.programs.md.Potential.LennardJones;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.DoubleStream;

/** The kernels of {@code md.cl}, loaded on one rank's device. */
interface DeviceKernels extends AutoCloseable {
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

  /** Memory on the device, as a field or an attribute hands it out. */
  interface KernelArgument {
    <T> T handle(Class<T> type);
  }

  /** Enough to hide a GPU's latency, and few enough to leave each lane its registers. */
  int LANES = 128;

  /** Loads the kernels. A driver may wait for the whole device here, so nothing is in flight. */
  static DeviceKernels load(Device device) {
    return device.api().equals("cuda") ? new CudaKernels(device) : new OpenClKernels(device);
  }

  /** Returns a file that ships beside this class. */
  static String text(String name) {
    try (InputStream in = Objects.requireNonNull(DeviceKernels.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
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
  void bind(int atoms, List<KernelArgument> buffers);

  /** Queues a kernel with a lane for each atom, and does not wait. */
  void launch(MdKernel kernel);

  @Override
  void close();
}
