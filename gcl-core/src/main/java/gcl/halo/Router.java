package gcl.halo;

import gcl.group.Group;
import gcl.os.Bytes;
import gcl.plan.Copy;
import gcl.route.Binding;
import gcl.route.Choice;
import gcl.route.Home;
import gcl.route.Meter;
import gcl.route.Rehearsal;
import gcl.route.WallLeg;
import gcl.route.Wiring;
import gcl.settings.Setting;
import gcl.settings.Settings;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Keeps an exchange's host fields wired by the route in force. Changing that is collective. */
final class Router implements AutoCloseable {
  private final Blueprint blueprint;
  private final Home home;
  private final Binding binding;
  private final Meter meter;
  private final WallLeg walls;
  private final Profile profile;
  private final List<List<Copy>> stages;
  private Decision decision;
  private Wiring wiring;

  Router(Blueprint blueprint, Binding binding, Meter meter, WallLeg walls) {
    this.walls = walls;
    this.blueprint = blueprint;
    this.home = blueprint.home();
    this.binding = binding;
    this.meter = meter;
    this.profile = Profile.of(blueprint, binding);
    this.stages = binding.hostShare(blueprint.wraps());
    this.decision = firstDecision();
    this.wiring = connect(decision.choice(), stages);
  }

  Wiring wiring() {
    return wiring;
  }

  Route route() {
    return decision.route();
  }

  void pin(Route route) {

    adopt(Decision.pinned(route, "pin()", profile));
  }

  /** Settles on the wiring that {@code exchange} runs fastest, unless the grid knows it already. */
  void tune(Consumer<Wiring> exchange, boolean split) {
    List<Object> key = tuningKey(decision, split);
    Choice best = home.tuned().get(key);
    if (best == null) {
      // Folds cost the same on any route, and would change the owned cells at every turn.
      List<List<Copy>> repeatable =
          stages.stream().filter(stage -> stage.stream().noneMatch(Copy::folds)).toList();
      var rehearsal = new Rehearsal(blueprint.hostPlan(), binding);
      best =
          new Tuner(home.communicator(), rehearsal, choice -> connect(choice, repeatable), exchange)
              .fastest(decision.choice(), decision.rivals(profile));
      home.tuned().put(key, best);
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
            .formatted(route, wiring.messageLinks(), blueprint.hostPlan().remote().size());
  }

  @Override
  public void close() {
    wiring.close();
  }

  private Decision firstDecision() {
    Settings settings = Group.of(home.communicator()).self().settings();
    String asked = settings.get(Setting.ROUTE);
    Decision first =
        asked.equals("auto")
            ? Decision.byRule(profile)
            : Decision.pinned(
                Route.valueOf(asked.toUpperCase(Locale.ROOT)),
                settings.origin(Setting.ROUTE),
                profile);
    Choice remembered = home.tuned().get(tuningKey(first, false));
    return remembered == null ? first : first.tuned(remembered);
  }

  private List<Object> tuningKey(Decision from, boolean split) {
    return List.of(blueprint.kind(), profile, split, from.pinned() ? from.route() : "any route");
  }

  private void adopt(Decision next) {
    if (!next.choice().equals(decision.choice())) {
      Wiring old = wiring;
      wiring = connect(next.choice(), stages);
      old.close();
    }
    decision = next;
  }

  private Wiring connect(Choice choice, List<List<Copy>> last) {
    return new Wiring(
        Group.of(home.communicator()),
        blueprint.hostPlan(),
        walls::onTrays,
        last,
        binding,
        choice,
        meter);
  }
}
