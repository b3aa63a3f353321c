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
import gcl.programs.bench.Timetable;
import gcl.window.Window;
import java.util.List;
import java.util.Map;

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
    var outputs = Outputs.of(arguments);
    Map<String, Double> peer = PEER.times(arguments, ranks, seconds);
    return CPeer.passOn(invocation, peer)
        .onRanks(
            ranks,
            comm -> {
              comm.spreadOverCores(); // as a launcher binds C's ranks
              try (Window window = Window.allocate(comm, Shift.LARGEST)) {
                var shift = new Shift(comm, window, seconds);
                var calls = new Timetable(shift.calls(), peer);
                var report =
                    new ShiftReport(
                        comm.transport(),
                        ranks,
                        shift.sweeps(),
                        calls,
                        shift.overMemcpy(Action.PUT),
                        shift.overMemcpy(Action.GET));
                return outputs.publish(
                    comm, report.text(), report.json(), report.chart(), shift.faults());
              }
            });
  }
}
