package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.grid.GridSpec;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.programs.Precision;
import gcl.programs.StepTimer;
import gcl.programs.commtest.TracerExchange.Scheme;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What to run: the flags, checked against each other.
 *
 * @param schemes those that run
 * @param notice why one that was not disabled does not
 * @param steps the timed steps, if the user gave their number
 */
record CommTestSetup(
    Domain domain,
    Decomposition decomposition,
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
    Decomposition decomposition = domain.decompose(arguments, ranks);
    requireAskedRanks(arguments, decomposition);
    Optional<String> refusal =
        enabled(arguments, Scheme.FORTRAN)
            ? ReferenceExchange.refusal(domain, decomposition.processGrid())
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
        decomposition,
        handlers,
        tracersPerHandler,
        Precision.read(arguments),
        arguments.has(CommTestFlags.RANDOM),
        schemes(arguments, refusal),
        refusal.map(why -> why + ", so it is skipped"),
        arguments.integer(CommTestFlags.NSTOP, 1, StepTimer.MOST_STEPS),
        arguments.path(CommTestFlags.DUMP).map(Dump::writableFolder));
  }

  private static void requireAskedRanks(Arguments arguments, Decomposition decomposition) {
    var grid = decomposition.processGrid();
    int asked = arguments.integer(CommonFlags.RANKS, 1).orElse(grid.ranks());
    if (asked != grid.ranks()) {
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
            refusal.get() + "; use fewer ranks or lines, or run the library's exchange alone");
      }
    }
    return List.copyOf(schemes);
  }

  int ranks() {
    return decomposition.processGrid().ranks();
  }

  int tracers() {
    return handlers * tracersPerHandler;
  }

  GridSpec grid() {
    return domain.grid(decomposition.processGrid().x(), decomposition.processGrid().y());
  }

  TaskLayout task(int rank) {
    var grid = decomposition.processGrid();
    Box owned = decomposition.owned(rank);
    int ghosts = 2 * domain.nblines();
    return new TaskLayout(
        List.of(grid.coordinate(rank, X), grid.coordinate(rank, Y)),
        List.of(
            decomposition.neighbour(rank, X, -1).orElse(-1),
            decomposition.neighbour(rank, Y, 1).orElse(-1),
            decomposition.neighbour(rank, X, 1).orElse(-1),
            decomposition.neighbour(rank, Y, -1).orElse(-1)),
        List.of(domain.position(owned.x0()), domain.position(owned.x1() - 1)),
        List.of(domain.position(owned.y0()), domain.position(owned.y1() - 1)),
        List.of(owned.size(X) + ghosts, owned.size(Y) + ghosts));
  }

  /**
   * A rank's place as the C++ CommTest prints it.
   *
   * @param neighbours in the order -x, +y, +x, -y, with -1 for none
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
