package gcl.halo;

import gcl.internal.exchange.BoundFields;
import gcl.internal.exchange.HostBoundaries;
import gcl.internal.exchange.HostExecutor;
import gcl.internal.exchange.PhaseTimer;
import gcl.internal.exchange.Rehearsal;
import gcl.internal.field.GridState;
import gcl.internal.os.Bytes;
import gcl.internal.plan.Copy;
import gcl.internal.plan.RouteChoice;
import gcl.internal.runtime.Group;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Keeps an exchange's host fields wired by the route in force. Changing that is collective. */
final class RouteSelector implements AutoCloseable {
  private final ExchangePlan exchangePlan;
  private final GridState gridState;
  private final BoundFields binding;
  private final PhaseTimer timer;
  private final HostBoundaries walls;
  private final TrafficStats profile;
  private final List<List<Copy>> stages;
  private Decision decision;
  private HostExecutor wiring;

  RouteSelector(
      ExchangePlan exchangePlan, BoundFields binding, PhaseTimer timer, HostBoundaries walls) {
    this.walls = walls;
    this.exchangePlan = exchangePlan;
    this.gridState = exchangePlan.gridState();
    this.binding = binding;
    this.timer = timer;
    this.profile = TrafficStats.of(exchangePlan, binding);
    this.stages = binding.hostShare(exchangePlan.wraps());
    this.decision = firstDecision();
    this.wiring = connect(decision.choice(), stages);
  }

  HostExecutor wiring() {
    return wiring;
  }

  Route route() {
    return decision.route();
  }

  void pin(Route route) {

    adopt(Decision.pinned(route, "pin()", profile));
  }

  /** Settles on the wiring that {@code exchange} runs fastest, unless the grid knows it already. */
  void tune(Consumer<HostExecutor> exchange, boolean split) {
    List<Object> key = tuningKey(decision, split);
    RouteChoice best = gridState.tuned().get(key);
    if (best == null) {
      // Folds cost the same on any route, and would change the owned cells at every turn.
      List<List<Copy>> repeatable =
          stages.stream().filter(stage -> stage.stream().noneMatch(Copy::folds)).toList();
      var rehearsal = new Rehearsal(exchangePlan.hostPlan(), binding);
      best =
          new Tuner(
                  gridState.communicator(),
                  rehearsal,
                  choice -> connect(choice, repeatable),
                  exchange)
              .fastest(decision.choice(), decision.rivals(profile));
      gridState.tuned().put(key, best);
    }
    adopt(decision.tuned(best));
  }

  String describe() {
    String route =
        "%s in chunks of %s (%s)"
            .formatted(route(), Bytes.format(decision.choice().chunkBytes()), decision.reason());
    return route() == Route.MESSAGES || wiring.messageLinks() == 0
        ? route
        : "%s, and messages to %d of %d neighbours"
            .formatted(route, wiring.messageLinks(), exchangePlan.hostPlan().remote().size());
  }

  @Override
  public void close() {
    wiring.close();
  }

  private Decision firstDecision() {
    Settings settings = Group.of(gridState.communicator()).self().settings();
    String asked = settings.get(Setting.ROUTE);
    Decision first =
        asked.equals("auto")
            ? Decision.byRule(profile)
            : Decision.pinned(
                Route.valueOf(asked.toUpperCase(Locale.ROOT)),
                settings.origin(Setting.ROUTE),
                profile);
    RouteChoice remembered = gridState.tuned().get(tuningKey(first, false));
    return remembered == null ? first : first.tuned(remembered);
  }

  private List<Object> tuningKey(Decision from, boolean split) {
    return List.of(exchangePlan.kind(), profile, split, from.pinned() ? from.route() : "any route");
  }

  private void adopt(Decision next) {
    if (!next.choice().equals(decision.choice())) {
      HostExecutor old = wiring;
      wiring = connect(next.choice(), stages);
      old.close();
    }
    decision = next;
  }

  private HostExecutor connect(RouteChoice choice, List<List<Copy>> last) {
    return new HostExecutor(
        Group.of(gridState.communicator()),
        exchangePlan.hostPlan(),
        walls::onTrays,
        last,
        binding,
        choice,
        timer);
  }
}
