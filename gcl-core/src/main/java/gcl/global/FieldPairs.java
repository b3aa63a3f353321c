package gcl.global;

import gcl.comm.Communicator;
import gcl.grid.DistributedField;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.tile.FieldTile;
import java.util.ArrayList;
import java.util.List;

/** Copies the fields of one grid to those of the same names on another. */
final class FieldPairs {
  private record Pair(List<FieldTile> from, List<FieldTile> to) {}

  private FieldPairs() {}

  /** Collective. */
  static void copy(
      Communicator comm,
      List<? extends DistributedField> sources,
      List<? extends DistributedField> targets) {
    GroupCommunicator.of(comm)
        .runCollective(
            "Redistribution.copyFields",
            () -> {
              Agreement.require(comm, List.of("the open fields " + names(sources)));
              Agreement.fromEach(comm, () -> pairs(sources, targets))
                  .forEach(pair -> Redistribution.copy(pair.from, pair.to));
            });
  }

  private static List<Pair> pairs(
      List<? extends DistributedField> sources, List<? extends DistributedField> targets) {
    List<Pair> pairs = new ArrayList<>();
    for (String name : names(sources)) {
      var pair = new Pair(only(name, sources, "old"), only(name, targets, "new"));
      RedistributionPlanning.requireAlike(pair.from, pair.to);
      pairs.add(pair);
    }
    return pairs;
  }

  private static List<FieldTile> only(
      String name, List<? extends DistributedField> fields, String grid) {
    List<? extends DistributedField> named =
        fields.stream().filter(field -> field.name().equals(name)).toList();
    if (named.size() != 1) {
      throw new IllegalArgumentException(
          "the %s grid has %d fields named \"%s\"; give each grid exactly one, or close the old one if it need not move"
              .formatted(grid, named.size(), name));
    }
    return FieldTile.allOf(named.getFirst());
  }

  private static List<String> names(List<? extends DistributedField> fields) {
    return fields.stream().map(DistributedField::name).sorted().toList();
  }
}
