package gcl.programs.md;

import java.util.List;
import java.util.stream.DoubleStream;

/** Lays out what the kernels know of a run, as the {@code Model} in {@code md.cl}. */
final class DeviceModel {
  private static final Table UNUSED = new Table(new double[1], 1);

  private DeviceModel() {}

  static double[] of(MdSetup setup) {
    Potential potential = setup.potential();
    DoubleStream.Builder model = DoubleStream.builder();
    model.add(setup.dt()).add(potential.element().mass());
    model.add(potential.cutoff() * potential.cutoff());
    List<Table> tables =
        switch (potential) {
          case LennardJones lj -> {
            double square = lj.sigma() * lj.sigma();
            model.add(square).add(lj.epsilon()).add(-lj.energy(square)); // unshifted, 0 at sigma
            yield List.of(UNUSED, UNUSED, UNUSED);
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
}
