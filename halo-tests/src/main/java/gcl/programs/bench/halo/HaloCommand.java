package gcl.programs.bench.halo;

import gcl.comm.Communicator;
import gcl.internal.os.LaunchedJob;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.ProgressLine;
import gcl.programs.DeviceChoice;
import gcl.programs.bench.Chart;
import gcl.programs.bench.PacedJob;
import gcl.programs.bench.ResultTable;
import java.util.List;
import java.util.stream.Stream;

/** {@code gcl bench halo}. */
public final class HaloCommand extends AbstractCommand {
  private static final Flag NO_PEERS =
      Flag.of("no-peers", "leave the other programs out, and time one transport");

  private static final Flag BASELINE_ONLY =
      Flag.of("baseline-only", "time only threads, tuned C and its floor, which is quicker");

  /** Creates the command. */
  public HaloCommand() {
    super("bench halo", "times halo exchanges beside C with MPI");
  }

  @Override
  public List<Flag> flags() {
    return Stream.concat(
            WorkloadFlags.ALL.stream(),
            Stream.of(
                CommonFlags.RANKS.withDefault("the workload's 2, or --grid's"),
                BenchOptions.ROUNDS,
                BenchOptions.MILLIS,
                BenchOptions.OVERLAP,
                NO_PEERS,
                BASELINE_ONLY,
                PacedJob.PACED,
                CommonFlags.JSON,
                Chart.FLAG))
        .toList();
  }

  @Override
  public boolean heedsDevice() {
    return true;
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    var options = new BenchOptions(invocation);
    Arguments arguments = invocation.arguments();
    DeviceChoice device = DeviceChoice.read();
    if (device.onDevice()) {
      for (Flag flag :
          List.of(
              BenchOptions.OVERLAP,
              BASELINE_ONLY,
              PacedJob.PACED,
              Chart.FLAG,
              WorkloadFlags.ARRAYS)) {
        if (arguments.has(flag)) {
          throw new IllegalArgumentException(flag + " is for the CPU; leave it or --device out");
        }
      }
      return invocation.onRanks(options.ranks, new DeviceComparison(device, options)::run);
    }
    if (!arguments.has(NO_PEERS)
        && !arguments.has(PacedJob.PACED)
        && !arguments.has(CommonFlags.DRY_RUN)
        && LaunchedJob.detect().isEmpty()
        && PeerComparison.tryRun(options, arguments.has(BASELINE_ONLY))) {
      return ExitStatus.SUCCESS;
    }
    boolean paced = arguments.has(PacedJob.PACED);
    return invocation.onRanks(options.ranks, comm -> runWithoutPeers(comm, options, paced));
  }

  /**
   * Checks and times the variants on the ranks of this job, with no other program.
   *
   * @param paced whether the job is a {@link PacedJob}
   */
  private static ExitStatus runWithoutPeers(
      Communicator comm, BenchOptions options, boolean paced) {
    comm.spreadOverCores(); // as a launcher binds C's ranks
    var results = new ResultTable();
    for (Workload workload : options.workloads) {
      try (var fields = new WorkloadFields.OnHost(workload, comm);
          var progress = ProgressLine.of(comm.rank())) {
        var variants = new Variants(fields, comm, options.seconds, options.overlap);
        if (!variants.areRight()) {
          return ExitStatus.WRONG_RESULT;
        }
        variants.warmUp();
        if (paced) {
          PacedJob.serve(comm, () -> variants.round(""));
          return ExitStatus.SUCCESS;
        }
        for (int round = 0; round < options.rounds; round++) {
          progress.show(workload.name(), round, options.rounds);
          results.row(workload.name()).add(variants.round(comm.transport() + " "));
        }
      }
    }
    if (comm.rank() == 0) {
      options.publish(new HaloReport(comm.transport(), results));
    }
    return ExitStatus.SUCCESS;
  }
}
