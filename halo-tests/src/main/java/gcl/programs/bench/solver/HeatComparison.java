package gcl.programs.bench.solver;

import gcl.World;
import gcl.comm.Communicator;
import gcl.geometry.Box;
import gcl.internal.settings.Setting;
import gcl.launch.command.Invocation;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.ProgressLine;
import gcl.programs.bench.CBuilder;
import gcl.programs.bench.Checksum;
import gcl.programs.bench.Comparison;
import gcl.programs.bench.PacedJob;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.ResultTable.Row;
import gcl.programs.bench.VectorisedProgram;
import gcl.programs.bench.solver.Heat.HeatResult;
import java.io.IOException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Times the whole of Heat3D on threads, in turn with the same solver in C with MPI. */
public record HeatComparison(int ranks, int size, int steps, int rounds) {
  /** The flag for {@link #steps}. */
  public static final Flag STEPS = Flag.of("steps", "N", "the steps of Heat3D in one round");

  /** Refuses to run in an MPI job, and gives each rank one core, as C's ranks have. */
  public static void prepare(Invocation invocation) {
    invocation.requireNoLauncher();
    String name = String.join(" ", invocation.name());
    if (!invocation.onThreads()) {
      throw new IllegalArgumentException(
          name + " runs on threads alone; give it --transport=threads");
    }
    if (invocation.arguments().has(CommonFlags.flag(Setting.CORES_PER_RANK))) {
      throw new IllegalArgumentException(
          name + " gives each rank one core, as C has; leave out --cores-per-rank");
    }
    System.setProperty(Setting.CORES_PER_RANK.property(), "1");
  }

  /** Runs the rounds. In each, C takes a turn and then each of {@code steppings}. */
  public Map<Stepping, Comparison> run(CBuilder builder, Set<Stepping> steppings)
      throws IOException {
    var program =
        VectorisedProgram.build(builder, builder.unpack(HeatComparison.class, "heat.c"), List.of());
    var table = new ResultTable();
    Set<Stepping> wrong = EnumSet.noneOf(Stepping.class);
    List<String> words = List.of("" + ranks, "" + size, "" + steps);
    try (var inC = new PacedJob(builder.command(ranks, program.path(), words))) {
      World.run(ranks, comm -> takeTurns(comm, inC, steppings, table, wrong));
    }
    Map<Stepping, Comparison> results = new EnumMap<>(Stepping.class);
    for (Stepping stepping : steppings) {
      Row row = table.row(stepping.toString());
      results.put(
          stepping,
          new Comparison(
              Box.of(size, size, size), row, program.vectorBits(), !wrong.contains(stepping)));
    }
    return results;
  }

  /** Only rank 0 adds to {@code table} and {@code wrong}. */
  private void takeTurns(
      Communicator comm,
      PacedJob inC,
      Set<Stepping> steppings,
      ResultTable table,
      Set<Stepping> wrong) {
    comm.spreadOverCores(); // as a launcher binds C's ranks
    try (var heat = new Heat(comm, size);
        var progress = ProgressLine.of(comm.rank())) {
      steppings.forEach(stepping -> heat.run(stepping, steps)); // for the JIT
      for (int round = 0; round < rounds; round++) {
        progress.show("Heat3D", round, rounds);
        Map<String, Double> theirs = inC.round(comm);
        for (Stepping stepping : steppings) {
          HeatResult ours = heat.run(stepping, steps);
          if (comm.rank() == 0) {
            table
                .row(stepping.toString())
                .add(ours.microseconds(), Objects.requireNonNull(theirs.get("step")));
            if (!Objects.equals(theirs.get(Checksum.NAME), ours.checksum())) {
              wrong.add(stepping);
            }
          }
        }
      }
    }
  }
}
