package gcl.halo;

import gcl.memory.Layout;
import gcl.plan.ListPlanner;
import gcl.plan.Plan;
import gcl.route.Home;
import gcl.route.Lists;
import gcl.route.Storage;
import java.util.List;

/** Makes the blueprint of an exchange that follows index lists. */
final class ListBlueprint {
  private ListBlueprint() {}

  /** Checks the request, on this rank and then against the others, and plans it. Collective. */
  static Blueprint agree(Ghosts ghosts, List<Storage> fields, Lists lists) {
    if (!ghosts.equals(Ghosts.ALL)) {
      throw new IllegalArgumentException(
          "an exchange on a mesh fills all of its ghosts; plan it with no Ghosts");
    }
    Home home = fields.getFirst().home();
    fields.forEach(field -> requireFit(field, home, lists));
    List<String> kind = fields.stream().map(Blueprint::describe).toList();
    Blueprint.requireAgreement(List.of("an exchange on " + lists.name()), fields, kind);
    Plan plan = ListPlanner.repeat(lists.plan(), fields.size());
    return Blueprint.of(fields, plan, List.of(), kind, () -> plan);
  }

  private static void requireFit(Storage field, Home home, Lists lists) {
    field.requireOpen();
    if (!field.home().equals(home)) {
      throw new IllegalArgumentException(
          field + " does not belong to the first field's mesh; plan one exchange for each mesh");
    }
    Layout layout = field.shape().layout();
    if (layout.allocated().x1() < lists.span()) {
      throw new IllegalArgumentException(
          "%s has %d elements but its mesh needs %d; leave its halo as it is"
              .formatted(field, layout.allocated().x1(), lists.span()));
    }
  }
}
