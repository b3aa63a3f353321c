package gcl.programs.md;

import gcl.comm.Communicator;
import gcl.grid.Device;
import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.JsonFile;
import gcl.programs.DeviceChoice;
import gcl.programs.PhaseClock;
import gcl.programs.Place;
import gcl.programs.md.Stepper.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Molecular dynamics, in the place of the proxy application CoMD. */
public final class MdCommand implements Command {
  /** Creates the command. */
  public MdCommand() {}

  @Override
  public String name() {
    return "md";
  }

  @Override
  public String summary() {
    return "runs molecular dynamics with CoMD's flags";
  }

  @Override
  public List<Flag> flags() {
    return MdFlags.ALL;
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    PotentialChoice choice = PotentialChoice.of(arguments, System.getenv());
    MdSetup setup = MdSetup.of(arguments, choice.potential(), invocation.ranks());
    var notices = new ArrayList<>(choice.notices());
    if (arguments.has(MdFlags.METHOD)) {
      notices.add("-m chooses a kernel of CoMD's CUDA fork, and has no effect here");
    }

    var job = new Job(setup, DeviceChoice.read(), notices, JsonFile.of(arguments));
    int ranks = setup.grid().ranks();
    if (invocation.onThreads() && !arguments.has(CommonFlags.DRY_RUN)) {
      MemoryCheck.requireRoom(setup, ranks); // before a thread starts for each rank
    }
    // Another host may lack the variable through which the table was found.
    return choice
        .folder()
        .map(folder -> invocation.with(MdFlags.FOLDER, folder.toString()))
        .orElse(invocation)
        .onRanks(ranks, job::run);
  }

  /** What each rank does. */
  private record Job(
      MdSetup setup, DeviceChoice deviceChoice, List<String> notices, Optional<JsonFile> json) {

    ExitStatus run(Communicator comm) {
      boolean isRoot = comm.rank() == 0;
      if (isRoot) {
        notices.forEach(notice -> System.err.println("gcl: " + notice));
      }
      if (!comm.transport().equals("threads")) {
        MemoryCheck.requireRoom(setup, 1);
        requireSameTable(comm);
      }
      var clock = new PhaseClock<>(Phase.class);
      try (Device device = deviceChoice.open(comm);
          Stepper stepper = stepper(comm, device, clock)) {
        var place = Place.of(comm, device);
        return simulate(new Simulation(comm, setup, stepper, clock), place, isRoot);
      }
    }

    private Stepper stepper(Communicator comm, @Nullable Device device, PhaseClock<Phase> clock) {
      return device == null
          ? new HostStepper(comm, setup, clock)
          : new DeviceStepper(comm, device, setup, clock);
    }

    private ExitStatus simulate(Simulation simulation, Place place, boolean isRoot) {
      try {
        if (!isRoot) {
          simulation.run(place, _ -> {});
          return ExitStatus.SUCCESS;
        }
        System.out.print(MdReport.header(setup, place));
        MdResults results = simulation.run(place, row -> System.out.println(MdReport.line(row)));
        System.out.print(MdReport.closing(results));
        json.ifPresent(file -> file.write(MdReport.json(results)));
        return ExitStatus.SUCCESS;
      } catch (BlowUp e) {
        if (isRoot) {
          System.err.println("gcl: " + e.getMessage());
        }
        return ExitStatus.FAILURE;
      }
    }

    /** Each process has looked for the table by itself. */
    private void requireSameTable(Communicator comm) {
      int own = setup.potential() instanceof Eam eam ? eam.fingerprint() : 0;
      if (own != comm.broadcast(0, own)) {
        throw new IllegalArgumentException(
            "rank %d on %s has another table than rank 0 (%s); give -d a folder that all hosts share"
                .formatted(comm.rank(), comm.host(), setup.potential().name()));
      }
    }
  }
}
