package gcl.internal.runtime;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.internal.os.Destination;
import gcl.internal.os.FileKind;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.trace.ClockOffset;
import gcl.internal.trace.ClockOffset.Reading;
import gcl.internal.trace.Imbalance;
import gcl.internal.trace.RankTimes;
import gcl.internal.trace.Recorder;
import gcl.internal.trace.Timeline;
import gcl.internal.trace.TotalsKey;
import gcl.internal.trace.TraceFile;
import gcl.internal.transport.Transport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The summary and the trace of a whole job, for which rank 0 hears from one rank after another. */
public final class Profiling {
  /** The ranks share this many spans, which keeps the file near 80 MB. */
  private static final int JOB_SPANS = 1 << 20;

  private static final int FEWEST_SPANS = 1 << 8;
  private static final int MOST_SPANS = 1 << 18;

  /** Clocks are compared this often, and the quickest round trip counts. */
  private static final int PINGS = 16;

  private static final int TAG = 0;

  private record Totals(List<TotalsKey> keys, List<RankTimes> ranksTimes) {}

  private final Communicator comm;
  private final Transport transport;
  private final Recorder recorder;
  private final boolean summary;
  private final Optional<Path> trace;
  private final long origin = System.nanoTime();
  private final List<Reading> firstReadings;
  private boolean reported;

  private Profiling(GroupCommunicator world, Settings settings) {
    recorder = world.context().recorder();
    transport = world.context().transport();
    summary = settings.get(Setting.SUMMARY);
    trace = settings.get(Setting.TRACE);
    Agreement.fromEach( // a bad path must not waste a run
        world,
        () -> {
          if (trace.isPresent() && world.rank() == 0) {
            String subject =
                "\"%s\" from %s".formatted(trace.get(), settings.origin(Setting.TRACE));
            Destination.check(trace.get(), FileKind.TRACE, subject);
          }
          return trace;
        });
    comm = world.duplicate();
    firstReadings = trace.isPresent() ? compareClocks() : List.of();
    comm.barrier(); // or the first ranks would seem to wait for those whose clocks came later
    recorder.start(
        trace.isPresent() ? Math.clamp(JOB_SPANS / comm.size(), FEWEST_SPANS, MOST_SPANS) : 0);
  }

  /**
   * Starts recording if the settings ask for it, and returns what reports when the program has
   * returned. If they do, both are collective.
   */
  public static Runnable start(GroupCommunicator world, Settings settings) {
    return settings.get(Setting.SUMMARY) || settings.get(Setting.TRACE).isPresent()
        ? new Profiling(world, settings)::report
        : () -> {};
  }

  private void report() {
    if (reported) {
      return;
    }
    reported = true;
    recorder.stop();
    try (comm) {
      // A rank that has returned too early must be found out as it is without profiling.
      transport.awaitReturns();
      if (summary) {
        printSummary();
      }
      trace.ifPresent(this::writeTrace);
    }
  }

  private void printSummary() {
    var own = new Totals(recorder.keys(), recorder.ranksTimes());
    List<Totals> all = comm.gather(0, own, Codec.ofRecord(Totals.class));
    if (comm.rank() == 0) {
      Map<TotalsKey, List<RankTimes>> ranksTimes = new LinkedHashMap<>();
      for (Totals totals : all) {
        for (int n = 0; n < totals.keys.size(); n++) {
          ranksTimes
              .computeIfAbsent(totals.keys.get(n), _ -> new ArrayList<>())
              .add(totals.ranksTimes.get(n));
        }
      }
      System.err.println("gcl: where the time went\n" + Imbalance.summary(ranksTimes));
    }
  }

  private void writeTrace(Path path) {
    List<Reading> lastReadings = compareClocks();
    Timeline timeline = recorder.timeline().orElseThrow();
    var own =
        new TraceFile.Part(comm.host(), recorder.keys(), timeline.words(), timeline.dropped());
    Codec<TraceFile.Part> codec = Codec.ofRecord(TraceFile.Part.class);
    if (comm.rank() != 0) {
      comm.receive(0, TAG, Span.of(new long[0])); // so that rank 0 holds one part at a time
      comm.send(0, TAG, own, codec);
      return;
    }
    long[] dropped = {0};
    TraceFile.write(
        path,
        origin,
        file -> {
          for (int rank = 0; rank < comm.size(); rank++) {
            TraceFile.Part part = own;
            if (rank > 0) {
              comm.send(rank, TAG, Span.of(new long[0]));
              part = comm.receive(rank, TAG, codec).value();
            }
            file.add(rank, part, new ClockOffset(firstReadings.get(rank), lastReadings.get(rank)));
            dropped[0] += part.dropped();
          }
        });
    String loss = dropped[0] == 0 ? "" : ", less its oldest " + dropped[0] + " spans";
    System.err.println("gcl: wrote the trace to " + path + loss);
  }

  /** Returns a reading of every rank's clock on rank 0, and none elsewhere. */
  private List<Reading> compareClocks() {
    long[] time = new long[1];
    if (comm.rank() != 0) {
      for (int n = 0; n < PINGS; n++) {
        comm.receive(0, TAG, Span.of(time));
        time[0] = System.nanoTime();
        comm.send(0, TAG, Span.of(time));
      }
      return List.of();
    }
    long now = System.nanoTime();
    List<Reading> readings = new ArrayList<>(List.of(new Reading(now, now, now)));
    for (int rank = 1; rank < comm.size(); rank++) {
      Reading best = ping(rank, time);
      for (int n = 1; n < PINGS; n++) {
        Reading next = ping(rank, time);
        best = next.roundTrip() < best.roundTrip() ? next : best;
      }
      readings.add(best);
    }
    return readings;
  }

  private Reading ping(int rank, long[] time) {
    long asked = System.nanoTime();
    comm.send(rank, TAG, Span.of(time));
    comm.receive(rank, TAG, Span.of(time));
    return new Reading(asked, time[0], System.nanoTime());
  }
}
