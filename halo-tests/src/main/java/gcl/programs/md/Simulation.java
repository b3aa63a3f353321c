package gcl.programs.md;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.programs.RunLocation;
import gcl.programs.Statistics;
import gcl.programs.md.MdResults.OutputRow;
import gcl.programs.md.Stepper.MdPhase;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One rank's run from the first row to the last, on whatever does the steps. */
record Simulation(Communicator comm, MdSetup setup, Stepper stepper) {

  /**
   * Takes all steps, and tells {@code listener} of each row as it is known. Collective.
   *
   * @throws BlowUp on all ranks together
   */
  MdResults run(RunLocation place, Consumer<OutputRow> listener) {
    var rows = new ArrayList<OutputRow>();
    OutputRow first = advance(0, 0);
    BlowUp.checkEnergy(first, first);
    listener.accept(first);
    rows.add(first);
    comm.barrier();
    stepper.clock.restart();
    double start = comm.time();
    while (rows.getLast().step() < setup.steps()) {
      int done = rows.getLast().step();
      OutputRow row = advance(done, Math.min(setup.printRate(), setup.steps() - done));
      BlowUp.checkEnergy(first, row);
      listener.accept(row);
      rows.add(row);
    }
    double seconds = comm.allReduce(comm.time() - start, Reduction.MAX);
    return new MdResults(setup, place, List.copyOf(rows), seconds, phases());
  }

  private OutputRow advance(int done, int steps) {
    double start = comm.time();
    if (steps > 0) {
      stepper.advance(steps);
    }
    Stepper.LocalSums own = stepper.totals();
    double[] sums = {own.potential(), own.kinetic(), (double) own.atoms()};
    comm.allReduce(Span.of(sums), Reduction.SUM);
    stepper.clock.charge(MdPhase.REDUCTIONS);
    long atoms = (long) sums[2];
    double microseconds = MdResults.microseconds(comm.time() - start, steps, atoms);
    int step = done + steps;
    return new OutputRow(
        step, step * setup.dt(), sums[0] / sums[2], sums[1] / sums[2], microseconds, atoms);
  }

  private Map<MdPhase, Statistics> phases() {
    var phases = new EnumMap<MdPhase, Statistics>(MdPhase.class);
    for (MdPhase phase : MdPhase.values()) {
      phases.put(phase, Statistics.of(comm.allGather(stepper.clock.seconds(phase))));
    }
    return phases;
  }
}
