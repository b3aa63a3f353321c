package gcl.programs.md;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.grid.Device;
import gcl.internal.os.Bytes;
import gcl.internal.os.FreeMemory;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.JsonFile;
import gcl.programs.DeviceChoice;
import gcl.programs.RunLocation;
import gcl.programs.md.Potential.Eam;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Molecular dynamics, in the place of the proxy application CoMD. */
public final class MdCommand extends AbstractCommand {
  /** Creates the command. */
  public MdCommand() {
    super("md", "runs molecular dynamics with CoMD's flags");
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

      try (Device device = deviceChoice.open(comm);
          Stepper stepper =
              device == null
                  ? new HostStepper(comm, setup)
                  : new DeviceStepper(comm, device, setup)) {
        return simulate(stepper, RunLocation.of(comm, device), isRoot);
      }
    }

    private ExitStatus simulate(Stepper stepper, RunLocation location, boolean isRoot) {
      try {
        if (isRoot) {
          System.out.print(MdReport.header(setup, location));
          MdResults results = stepper.run(location, row -> System.out.println(MdReport.line(row)));
          System.out.print(MdReport.closing(results));
          json.ifPresent(file -> file.write(MdReport.json(results)));
        } else {
          stepper.run(location, _ -> {});
        }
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

  /** The memory that a run needs. Sizes are doubles here, since a user's can overflow a long. */
  private static final class MemoryCheck {
    /** Positions, momenta, forces and indices, with their copies by slot and their room to grow. */
    private static final double BYTES_PER_ATOM = 220;

    /** A pair within the cutoff has its partner's index and its distance. */
    private static final double BYTES_PER_PAIR = Integer.BYTES + Double.BYTES;

    /** For the collector, and for an array that is copied as it grows. */
    private static final double SLACK = 1.25;

    /** The lists are Java arrays, and need room to grow. */
    private static final double MOST_PAIRS = 1.5e9;

    private static final double MOST_ATOMS = 1e8;

    private MemoryCheck() {}

    /**
     * Refuses a run that does not fit into this process, which holds {@code ranks} of the ranks.
     */
    static void requireRoom(MdSetup setup, int ranks) {
      Crystal crystal = setup.crystal();
      double cutoff = setup.potential().cutoff();
      double owned = (double) crystal.atoms() / setup.grid().ranks();
      double held = owned;
      for (Axis axis : Axis.values()) {
        held *= 1 + 2 * (cutoff + Neighbours.SKIN) * setup.grid().size(axis) / crystal.length(axis);
      }
      double pairs = Neighbours.pairs(cutoff + Neighbours.SKIN, crystal.density(), owned, held);
      double near = Neighbours.pairs(cutoff, crystal.density(), owned, held);
      if (pairs > MOST_PAIRS || held > MOST_ATOMS) {
        throw new IllegalArgumentException(
            "a rank would hold %.2g atoms and %.2g pairs, over the limits of %.2g and %.2g; use more ranks or fewer cells, and check -l"
                .formatted(held, pairs, MOST_ATOMS, MOST_PAIRS));
      }
      long needed =
          (long)
              (SLACK
                  * ranks
                  * (held * BYTES_PER_ATOM + pairs * Integer.BYTES + near * BYTES_PER_PAIR));
      long heap = Runtime.getRuntime().maxMemory();
      if (needed > heap) {
        throw new IllegalArgumentException(
            "the atoms need %s but Java's heap holds %s; raise it with GCL_JAVA_FLAGS=-Xmx%dm, lower -x, -y or -z, or use more hosts"
                .formatted(Bytes.format(needed), Bytes.format(heap), (needed + needed / 8) >> 20));
      }
      long free = FreeMemory.bytes();
      if (needed > free) {
        throw new IllegalArgumentException(
            "the atoms need %s but this host has %s free; lower -x, -y or -z, or use more hosts"
                .formatted(Bytes.format(needed), Bytes.format(free)));
      }
    }
  }
}
