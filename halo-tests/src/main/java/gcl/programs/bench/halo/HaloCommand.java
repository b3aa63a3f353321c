package gcl.programs.bench.halo;

import gcl.comm.Communicator;
import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.JsonFile;
import gcl.launch.output.OutputFile;
import gcl.launch.output.ProgressLine;
import gcl.os.Bytes;
import gcl.os.FreeMemory;
import gcl.os.LaunchedJob;
import gcl.programs.DeviceChoice;
import gcl.programs.bench.Chart;
import gcl.programs.bench.Workshop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code gcl bench halo}. */
public final class HaloCommand implements Command {
  private static final int DEFAULT_ROUNDS = 5;
  private static final int DEFAULT_MILLIS = 150;

  private static final Flag ROUNDS =
      Flag.of("rounds", "N", "how often to time each contestant (default " + DEFAULT_ROUNDS + ")");
  private static final Flag MILLIS =
      Flag.of("millis", "N", "for how long each time (default " + DEFAULT_MILLIS + ")");
  private static final Flag OVERLAP =
      Flag.of(
          "overlap",
          "also time begin plus end around 10 ms of work, with neighbours on time and 5 ms late");
  private static final Flag NO_PEERS =
      Flag.of("no-peers", "leave the other programs out, and time one transport");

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
                CommonFlags.RANKS,
                ROUNDS,
                MILLIS,
                OVERLAP,
                NO_PEERS,
                Runner.PACED,
                CommonFlags.JSON,
                Chart.FLAG))
        .toList();
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    var request = new Request(invocation);
    Arguments arguments = invocation.arguments();
    DeviceChoice device = DeviceChoice.read();
    if (device.onDevice()) {
      return invocation.onRanks(request.ranks, request.on(device)::run);
    }
    if (!arguments.has(NO_PEERS)
        && !arguments.has(Runner.PACED)
        && !arguments.has(CommonFlags.DRY_RUN)
        && LaunchedJob.detect().isEmpty()
        && request.againstPeers()) {
      return ExitStatus.SUCCESS;
    }
    return invocation.onRanks(request.ranks, request::alone);
  }

  /** One call's flags, checked, and the two ways to serve it. */
  private static final class Request {
    private final Arguments arguments;
    private final List<Workload> workloads;
    private final int ranks;
    private final int rounds;
    private final int millis;
    private final Optional<JsonFile> json;
    private final Optional<OutputFile> chart;

    Request(Invocation invocation) {
      arguments = invocation.arguments();
      workloads = WorkloadFlags.read(arguments);
      ranks = workloads.getFirst().ranks().ranks();
      rounds = arguments.integer(ROUNDS, 1).orElse(DEFAULT_ROUNDS);
      millis = arguments.integer(MILLIS, 1).orElse(DEFAULT_MILLIS);
      json = JsonFile.of(arguments);
      chart = OutputFile.of(arguments, Chart.FLAG);
      if (invocation.ranks().orElse(ranks) != ranks) {
        throw new IllegalArgumentException(
            "the workload has %d ranks, not %d; give --grid a process grid of that many"
                .formatted(ranks, invocation.ranks().orElse(0)));
      }
      workloads.forEach(workload -> requireRoom(workload, invocation.onThreads() ? ranks : 1));
    }

    /** Returns false, with a notice, if there are no peers to be had. */
    boolean againstPeers() {
      boolean started = false;
      try (var workshop = new Workshop();
          var progress = ProgressLine.of(0)) {
        var contest = new Contest(workshop, rounds, millis / 1e3);
        started = true;
        Map<String, Scores> results = new LinkedHashMap<>();
        for (Workload workload : workloads) {
          results.put(workload.name(), contest.run(workload, paced(workload), progress));
        }
        progress.wipe();
        publish(new Standings(Contest.THREADS.name(), results));
        return true;
      } catch (IOException e) {
        if (started) {
          throw new UncheckedIOException(e.getMessage(), e);
        }
        System.err.println("gcl: the other programs are left out: " + e.getMessage());
        return false;
      }
    }

    DeviceContest on(DeviceChoice device) {
      for (Flag flag : List.of(OVERLAP, Runner.PACED, Chart.FLAG, WorkloadFlags.ARRAYS)) {
        if (arguments.has(flag)) {
          throw new IllegalArgumentException(flag + " is for the CPU; leave it or --device out");
        }
      }
      return new DeviceContest(device, workloads, rounds, millis / 1e3, json);
    }

    ExitStatus alone(Communicator comm) {
      comm.spreadOverCores(); // as a launcher binds C's ranks
      Map<String, Scores> results = new LinkedHashMap<>();
      for (Workload workload : workloads) {
        try (var track = new Track(workload, comm);
            var progress = ProgressLine.of(comm.rank())) {
          var variants = new Variants(track, comm, millis / 1e3, arguments.has(OVERLAP));
          List<String> wrong = variants.wrong();
          if (!wrong.isEmpty()) {
            if (comm.rank() == 0) {
              System.err.println("gcl: " + workload.name() + " has wrong ghosts after " + wrong);
            }
            return ExitStatus.WRONG_RESULT;
          }
          variants.warmUp();
          if (arguments.has(Runner.PACED)) {
            Runner.serve(comm, () -> variants.round(""));
            return ExitStatus.SUCCESS;
          }
          var scores = new Scores();
          for (int round = 0; round < rounds; round++) {
            progress.show(workload.name(), round, rounds);
            scores.add(variants.round(comm.transport() + " "));
          }
          results.put(workload.name(), scores);
        }
      }
      if (comm.rank() == 0) {
        publish(new Standings(comm.transport(), results));
      }
      return ExitStatus.SUCCESS;
    }

    private List<String> paced(Workload workload) {
      var words =
          new ArrayList<>(List.of("bench", "halo", Runner.PACED + "", MILLIS + "=" + millis));
      words.addAll(WorkloadFlags.select(workload, arguments));
      if (arguments.has(OVERLAP)) {
        words.add(OVERLAP.toString());
      }
      return words;
    }

    private void publish(Standings standings) {
      System.out.print(standings.text());
      json.ifPresent(file -> file.write(standings.json()));
      chart.ifPresent(file -> file.write(standings.chart()));
    }

    private static void requireRoom(Workload workload, int ranksHere) {
      workload.grid().decompose(workload.ranks().ranks());
      long needed = (long) (workload.fieldBytes() * ranksHere);
      long free =
          workload.arrays()
              ? Math.min(Runtime.getRuntime().maxMemory(), FreeMemory.bytes())
              : FreeMemory.bytes();
      if (needed > free) {
        throw new IllegalArgumentException(
            "the fields need %s but only %s is free; ask for fewer cells or fields"
                .formatted(Bytes.format(needed), Bytes.format(free)));
      }
    }
  }
}
