package gcl.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Carries out the plans of all ranks on one thread, and compares every point of every field. */
class PlanRunTest {
  private record Value(Cell cell, int component) {}

  private final Map<Value, Double> memory = new HashMap<>();

  @Test
  void copiesWrapsAndFillsSetExactlyTheWantedGhosts() {
    var random = new Random(3);
    for (int n = 0; n < 250; n++) {
      check(Scene.draw(random), n % 4 > 0);
    }
  }

  private void check(Scene scene, boolean wrapping) {
    memory.clear();
    Map<Value, Double> expected = new HashMap<>();
    List<Plan> plans = new ArrayList<>();
    List<LocalWraps> wraps = new ArrayList<>();
    List<BoundaryPlan> walls = new ArrayList<>();
    for (int rank = 0; rank < scene.ranks(); rank++) {
      wraps.add(new LocalWraps(scene.grid(), rank));
      List<GhostSpec> rest = new ArrayList<>();
      for (GhostSpec spec : scene.specs()) {
        int field = rest.size();
        rest.add(wrapping ? wraps.get(rank).take(field, spec) : spec);
        for (Value value : values(scene.owned(rank, field))) {
          memory.put(value, Scene.initial(value.cell, value.component));
          expected.put(value, scene.expected(value.cell, value.component));
        }
        for (Value value : values(scene.ghosts(rank, field))) {
          expected.put(value, scene.expected(value.cell, value.component));
        }
      }
      plans.add(Planner.halo(scene.grid(), rank, rest));
      walls.add(BoundaryPlan.of(Blocks.of(scene.grid(), rank), scene.specs()));
    }

    IntStream.range(0, scene.ranks()).forEach(rank -> fill(rank, walls.get(rank).before()));
    for (int rank = 0; rank < scene.ranks(); rank++) {
      copy(rank, rank, plans.get(rank).local());
      for (PeerCopies copies : plans.get(rank).remote()) {
        assertThat(plans.get(copies.peer()).remote())
            .contains(new PeerCopies(rank, copies.incoming(), copies.outgoing()));
        copy(copies.peer(), rank, copies.incoming());
      }
    }
    for (int rank = 0; rank < scene.ranks(); rank++) {
      for (List<Copy> stage : wraps.get(rank).stages()) {
        assertThat(stage).isNotEmpty();
        copy(rank, rank, stage);
      }
      fill(rank, walls.get(rank).after());
    }
    if (!memory.equals(expected)) {
      assertThat(memory).as("%s", scene).containsExactlyInAnyOrderEntriesOf(expected);
    }
  }

  private void copy(int sender, int receiver, List<Copy> copies) {
    for (Copy copy : copies) {
      List<Value> from = values(Cell.of(sender, copy.source()));
      List<Value> to = values(Cell.of(receiver, copy.target()));
      require(!from.isEmpty() && from.size() == to.size(), "has no cells, or unlike ends", copy);
      for (int n = 0; n < from.size(); n++) {
        require(memory.containsKey(from.get(n)), "reads a cell that nothing has set", copy);
        require(memory.put(to.get(n), memory.get(from.get(n))) == null, "sets a cell again", copy);
      }
    }
  }

  private void fill(int rank, List<List<Fill>> stages) {
    for (List<Fill> stage : stages) {
      require(!stage.isEmpty(), "has an empty stage", stages);
      Map<Value, Double> results = new HashMap<>();
      Set<Value> readForOthers = new HashSet<>();
      for (Fill fill : stage) {
        require(!fill.to().isEmpty(), "has no cells", fill);
        List<Cell> from = Cell.of(rank, fill.field(), fill.from());
        List<Cell> to = Cell.of(rank, fill.field(), fill.to());
        List<Cell> at = Cell.of(rank, fill.field(), fill.at());
        for (int n = 0; n < to.size(); n++) {
          var source = new Value(from.get(n), fill.component());
          var target = new Value(to.get(n), fill.component());
          double result = apply(fill.rule(), at.get(n), memory.getOrDefault(source, Double.NaN));
          require(results.put(target, result) == null, "sets a cell again", fill);
          if (!source.equals(target)) {
            readForOthers.add(source);
          }
        }
      }
      require(readForOthers.stream().noneMatch(results::containsKey), "reads what it sets", stage);
      memory.putAll(results);
    }
  }

  private static double apply(BoundaryRule rule, Cell at, double source) {
    return switch (rule.kind()) {
      case FIXED -> rule.operand();
      case GRADIENT -> source + rule.operand();
      case EVEN -> source;
      case ODD -> rule.operand() - source;
      case FORMULA -> rule.call(at.i(), at.j(), at.k(), source);
    };
  }

  private static List<Value> values(List<Cell> cells) {
    List<Value> values = new ArrayList<>();
    for (Cell cell : cells) {
      for (int component = 0; component < Scene.COMPONENTS; component++) {
        values.add(new Value(cell, component));
      }
    }
    return values;
  }

  private static void require(boolean holds, String complaint, Object culprit) {
    if (!holds) {
      throw new AssertionError(culprit + " " + complaint);
    }
  }
}
