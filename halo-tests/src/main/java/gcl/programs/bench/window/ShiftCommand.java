package gcl.programs.bench.window;

import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.CPeer;
import gcl.programs.bench.Chart;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import gcl.window.Window;
import java.util.List;

/** {@code gcl bench shift}. */
public final class ShiftCommand implements Command {

  private static final Flag MILLIS = BenchFlags.MILLIS.withDefault(100);
  private static final CPeer PEER = new CPeer(ShiftCommand.class, Shift.CALLS);

  /** Creates the command. */
  public ShiftCommand() {}

  @Override
  public String name() {
    return "bench shift";
  }

  @Override
  public String summary() {
    return "times one-sided accumulate, put and get round a ring of ranks";
  }

  @Override
  public List<Flag> flags() {
    return List.of(
        BenchFlags.RANKS, MILLIS, CPeer.NO_PEERS, CPeer.C_TIMES, CommonFlags.JSON, Chart.FLAG);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int ranks = invocation.ranks(BenchFlags.RANKS);
    if (ranks < 2) {
      throw new IllegalArgumentException("a shift needs another rank; use -n 2 or more");
    }
    double seconds = arguments.count(MILLIS) / 1e3;
    var files = ResultFiles.of(arguments);
    return PEER.onRanks(
        invocation,
        ranks,
        seconds,
        (comm, inC) -> {
          try (Window window = Window.allocate(comm, Shift.LARGEST)) {
            var shift = new Shift(comm, window, seconds);
            ResultTable calls = shift.calls(inC);
            var report =
                new ShiftReport(
                    comm.transport(),
                    ranks,
                    shift.sweeps(),
                    calls,
                    !inC.isEmpty(),
                    shift.overMemcpy(Action.PUT),
                    shift.overMemcpy(Action.GET));
            return files.publishChecked(
                comm, report.text(), report.json(), report::chart, shift.wrong());
          }
        });
  }
}
