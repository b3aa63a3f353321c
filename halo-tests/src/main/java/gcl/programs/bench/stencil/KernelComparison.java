package gcl.programs.bench.stencil;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.Grid;
import gcl.internal.os.Libc;
import gcl.programs.JitWatch;
import gcl.programs.StepTimer;
import gcl.programs.bench.CBuilder;
import gcl.programs.bench.Checksum;
import gcl.programs.bench.Comparison;
import gcl.programs.bench.PacedJob;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.ResultTable.Row;
import gcl.programs.bench.VectorisedProgram;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Times a kernel in turn with its twin in C, both on the same core.
 *
 * @param seconds the length of a turn, which has at least one step
 */
record KernelComparison(CBuilder builder, int rounds, double seconds) {
  /** The column of the plain loops. */
  static final String PLAIN = "plain";

  /** The plain loops are slow, so they get few rounds of their own, after the stencil's. */
  private static final int PLAIN_ROUNDS = 3;

  private static final int LONGEST_WARM_UP_TURNS = 100;

  Comparison run(KernelWorkload workload) throws IOException {
    builder.unpack(KernelComparison.class, "kernel.h");
    Path source = builder.unpack(KernelComparison.class, workload.kind() + ".c");
    var program = VectorisedProgram.build(builder, source, workload.macros());
    var row = new Row();
    var sameBits = new AtomicBoolean();
    World.run(1, comm -> sameBits.set(measure(comm, workload, program.path(), row)));
    return new Comparison(workload.cells(), row, program.vectorBits(), sameBits.get());
  }

  /** Adds the rounds to {@code row}, and returns whether stencil, plain loops and C agree. */
  private boolean measure(Communicator comm, KernelWorkload workload, Path program, Row row) {
    int cpu = comm.affinity()[0];
    if (Libc.AVAILABLE) {
      comm.setAffinity(cpu);
    }
    try (Grid grid = workload.open(comm)) {
      var fields = new KernelFields(grid);
      TimedKernel kernel = workload.kernel().apply(fields);
      kernel.warmUp();
      var words = new ArrayList<>(List.of("" + seconds, "" + cpu));
      words.addAll(fields.arguments());
      try (var inC = new PacedJob(builder.command(1, program, words))) {
        var timer = new StepTimer(comm);
        double checksum = figure(inC, Checksum.NAME);
        takeTurns(timer, inC, kernel::run, ResultTable.OURS, rounds, row);
        takeTurns(timer, inC, kernel::runPlainLoops, PLAIN, Math.min(rounds, PLAIN_ROUNDS), row);
        return fields.checksumAfter(kernel::run) == checksum
            && fields.checksumAfter(kernel::runPlainLoops) == checksum;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot run the C program", e);
    }
  }

  private void takeTurns(
      StepTimer timer, PacedJob inC, Runnable step, String column, int count, Row row)
      throws IOException {
    new JitWatch()
        .runUntilIdle(timer.comm(), LONGEST_WARM_UP_TURNS, _ -> timer.batchedMicros(step, seconds));
    for (int round = 0; round < count; round++) {
      double theirs = figure(inC, "step");
      row.add(Map.of(ResultTable.PEER, theirs, column, timer.batchedMicros(step, seconds)));
    }
  }

  private static double figure(PacedJob inC, String name) throws IOException {
    return Objects.requireNonNull(inC.round().get(name), name);
  }
}
