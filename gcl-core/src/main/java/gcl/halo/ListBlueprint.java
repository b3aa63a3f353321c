package gcl.halo;

import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridState;
import gcl.internal.field.IndexLists;
import gcl.internal.plan.ListPlanner;
import gcl.internal.plan.Plan;
import gcl.memory.Layout;
import java.util.List;

/** Makes the blueprint of an exchange that follows index lists. */
final class ListBlueprint {
  private ListBlueprint() {}

  /** Checks the request, on this rank and then against the others, and plans it. Collective. */
  static ExchangePlan agree(Ghosts ghosts, List<FieldStorage> fields, IndexLists lists) {
    if (!ghosts.equals(Ghosts.ALL)) {
      throw new IllegalArgumentException(
          "an exchange on a mesh fills all of its ghosts; plan it with no Ghosts");
    }
    GridState gridState = fields.getFirst().gridState();
    fields.forEach(field -> requireFit(field, gridState, lists));
    List<String> kind = fields.stream().map(ExchangePlan::describe).toList();
    ExchangePlan.requireAgreement(List.of("an exchange on " + lists.name()), fields, kind);
    Plan plan = ListPlanner.repeat(lists.plan(), fields.size());
    return ExchangePlan.of(fields, plan, List.of(), kind, () -> plan);
  }

  private static void requireFit(FieldStorage field, GridState gridState, IndexLists lists) {
    field.requireOpen();
    if (!field.gridState().equals(gridState)) {
      throw new IllegalArgumentException(
          field + " does not belong to the first field's mesh; plan one exchange for each mesh");
    }
    Layout layout = field.signature().layout();
    if (layout.allocated().x1() < lists.span()) {
      throw new IllegalArgumentException(
          "%s has %d elements but its mesh needs %d; leave its halo as it is"
              .formatted(field, layout.allocated().x1(), lists.span()));
    }
  }
}
