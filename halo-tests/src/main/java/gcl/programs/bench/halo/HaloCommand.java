package gcl.programs.bench.halo;

import gcl.internal.os.LaunchedJob;
import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.programs.DeviceChoice;
import gcl.programs.bench.Chart;
import java.util.List;
import java.util.stream.Stream;

/** {@code gcl bench halo}. */
public final class HaloCommand implements Command {
  private static final Flag NO_PEERS =
      Flag.of("no-peers", "leave the other programs out, and time one transport");

  private static final Flag BASELINE_ONLY =
      Flag.of("baseline-only", "time only threads, tuned C and its floor, which is quicker");

  /** Creates the command. */
  public HaloCommand() {}

  @Override
  public String name() {
    return "bench halo";
  }

  @Override
  public String summary() {
    return "times halo exchanges beside C with MPI";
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
    return invocation.onRanks(options.ranks, new Solo(options, arguments.has(PacedJob.PACED))::run);
  }
}
