package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.ProcessGrid;
import gcl.grid.BlockGrid;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.programs.AnyGrid;
import gcl.programs.Precision;
import gcl.programs.StepTimer;
import gcl.programs.commtest.TracerExchange.Scheme;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;

/**
 * What to run: the flags, checked against each other.
 *
 * @param schemes those that run
 * @param notice why one that was not disabled does not
 * @param steps the timed steps, if the user gave their number
 */
record CommTestSetup(
    Domain domain,
    Subdomains subdomains,
    int handlers,
    int tracersPerHandler,
    Precision precision,
    boolean random,
    List<Scheme> schemes,
    Optional<String> notice,
    OptionalInt steps,
    Optional<Path> dump) {

  static final int MOST_TRACERS = 1_000_000;

  /** Reads the flags; {@code ranks} is what {@code -n} or the launcher says. */
  static CommTestSetup of(Arguments arguments, OptionalInt ranks) {
    Domain domain = Domain.of(arguments);
    Subdomains subdomains = domain.decompose(arguments, ranks);
    requireAskedRanks(arguments, subdomains);
    Optional<String> refusal =
        enabled(arguments, Scheme.FORTRAN)
            ? ReferenceExchange.refusal(domain, subdomains.cut().processGrid())
            : Optional.empty();
    int handlers = arguments.count(CommTestFlags.HANDLERS);
    int tracersPerHandler = arguments.count(CommTestFlags.TRACERS);
    if ((long) handlers * tracersPerHandler > MOST_TRACERS) {
      throw new IllegalArgumentException(
          "%d x %d tracers are more than the limit of %d; lower %s or %s"
              .formatted(
                  handlers,
                  tracersPerHandler,
                  MOST_TRACERS,
                  CommTestFlags.HANDLERS,
                  CommTestFlags.TRACERS));
    }
    return new CommTestSetup(
        domain,
        subdomains,
        handlers,
        tracersPerHandler,
        Precision.read(arguments),
        arguments.has(CommTestFlags.RANDOM),
        schemes(arguments, refusal),
        refusal.map(why -> why + ", so it is skipped"),
        arguments.integer(CommTestFlags.NSTOP, 1, StepTimer.MOST_STEPS),
        arguments.path(CommTestFlags.DUMP).map(Dump::writableFolder));
  }

  private static void requireAskedRanks(Arguments arguments, Subdomains subdomains) {
    var grid = subdomains.cut().processGrid();
    int asked = arguments.integer(CommonFlags.RANKS, 1).orElse(subdomains.ranks());
    if (asked != subdomains.ranks()) {
      throw new IllegalArgumentException(
          "-n %d does not fit --nprocx=%d --nprocy=%d; give either -n or the process grid"
              .formatted(asked, grid.x(), grid.y()));
    }
  }

  private static boolean enabled(Arguments arguments, Scheme scheme) {
    var enable = scheme == Scheme.GCL ? CommTestFlags.ENABLE_GCL : CommTestFlags.ENABLE_FORTRAN;
    var disable = scheme == Scheme.GCL ? CommTestFlags.DISABLE_GCL : CommTestFlags.DISABLE_FORTRAN;
    return arguments.lastOf(enable, disable).orElse(enable).equals(enable);
  }

  private static List<Scheme> schemes(Arguments arguments, Optional<String> refusal) {
    var schemes = new ArrayList<>(List.of(Scheme.values()));
    schemes.removeIf(scheme -> !enabled(arguments, scheme));
    if (schemes.isEmpty()) {
      throw new IllegalArgumentException(
          "both exchanges are disabled; leave out --disable-GCL or --disable-Fortran");
    }
    if (refusal.isPresent()) {
      schemes.remove(Scheme.FORTRAN);
      if (schemes.isEmpty() || arguments.has(CommTestFlags.ENABLE_FORTRAN)) {
        throw new IllegalArgumentException(
            refusal.get() + "; change that, or run the library's exchange alone");
      }
    }
    return List.copyOf(schemes);
  }

  int ranks() {
    return subdomains.ranks();
  }

  /** Returns how each tile is cut. */
  Decomposition decomposition() {
    return subdomains.cut();
  }

  int tracers() {
    return handlers * tracersPerHandler;
  }

  /** Opens the grid. This is collective. */
  AnyGrid open(Communicator comm) {
    ProcessGrid cut = decomposition().processGrid();
    return domain.globe() == Globe.CUBED_SPHERE
        ? new AnyGrid.OfBlocks(
            BlockGrid.cubedSphere(domain.cells(X), domain.ke())
                .halo(domain.halo())
                .blocks(cut.x(), cut.y(), 1)
                .open(comm))
        : new AnyGrid.OfGrid(domain.grid(cut.x(), cut.y()).open(comm));
  }

  /** Counts the subdomains tile after tile. With one tile that gives the rank. */
  int taskNumber(Subdomain subdomain) {
    return subdomain.tile() * decomposition().processGrid().ranks() + subdomain.part();
  }

  TaskLayout task(Subdomain subdomain) {
    Decomposition decomposition = decomposition();
    var grid = decomposition.processGrid();
    int part = subdomain.part();
    Box owned = subdomain.owned();
    int firstOfTile = taskNumber(subdomain) - part;
    BiFunction<Axis, Integer, Integer> neighbour =
        (axis, way) ->
            decomposition.neighbour(part, axis, way).stream()
                .map(other -> firstOfTile + other)
                .findAny()
                .orElse(-1);
    int ghosts = 2 * domain.nblines();
    return new TaskLayout(
        List.of(grid.coordinate(part, X), grid.coordinate(part, Y)),
        List.of(
            neighbour.apply(X, -1),
            neighbour.apply(Y, 1),
            neighbour.apply(X, 1),
            neighbour.apply(Y, -1)),
        List.of(domain.position(owned.x0()), domain.position(owned.x1() - 1)),
        List.of(domain.position(owned.y0()), domain.position(owned.y1() - 1)),
        List.of(owned.size(X) + ghosts, owned.size(Y) + ghosts));
  }

  /**
   * A subdomain's place as the C++ CommTest prints it.
   *
   * @param neighbours in the order -x, +y, +x, -y, with -1 for none or one across a seam
   * @param ipos the first and last owned position in x; likewise {@code jpos} in y
   * @param size the local ie and je, ghosts included
   */
  record TaskLayout(
      List<Integer> coordinates,
      List<Integer> neighbours,
      List<Integer> ipos,
      List<Integer> jpos,
      List<Integer> size) {}
}
