package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A case, set up on a communicator. It has two sets of fields for the one plan, and each step takes
 * the other set and new values, so a stale or misdirected ghost shows.
 */
final class HaloFixture implements AutoCloseable {
  private final Arena arena = Arena.ofConfined();

  private final CheckRun run;
  private final Grid grid;
  private final List<List<FieldOracle>> sets;
  private final HaloExchange halo;
  private int step;

  /** Collective. */
  HaloFixture(HaloCase spec, Communicator comm, CheckRun run) {

    this.run = run;
    grid = spec.grid().open(comm);
    sets = List.of(oracles(spec, "u"), oracles(spec, "v"));
    halo = HaloExchange.plan(spec.ghosts(), fields());
    halo.pin(spec.route());
  }

  /** Runs and checks one blocking step. */
  void exchange() {
    nextStep();
    halo.exchange(fields());
    verify();
  }

  void begin() {
    nextStep();
    halo.begin(fields());
  }

  boolean test() {
    return halo.test();
  }

  /** Ends and checks the step. */
  void end() {
    halo.end();
    verify();
  }

  /** Returns the route in use, which is another than the case's if that cannot serve it. */
  Route route() {
    return halo.route();
  }

  /** Returns the fields of the current step. */
  GridField[] fields() {
    return current().stream().map(FieldOracle::field).toArray(GridField[]::new);
  }

  @Override
  public void close() {
    try (arena) {
      grid.close();
    }
  }

  private void nextStep() {
    step++;
    current().forEach(oracle -> oracle.fill(step));
  }

  /** Then overwrites the fields at once, which a neighbour that was still reading would notice. */
  private void verify() {
    current().forEach(oracle -> oracle.verify(step, run));
    current().forEach(FieldOracle::wipe);
  }

  private List<FieldOracle> current() {
    return sets.get(step % 2);
  }

  private List<FieldOracle> oracles(HaloCase spec, String prefix) {
    List<GridField> fields = new FieldFactory(arena, run.device()).create(spec, grid, prefix);
    return IntStream.range(0, fields.size())
        .mapToObj(n -> new FieldOracle(spec, spec.fields().get(n), fields.get(n)))
        .toList();
  }
}
