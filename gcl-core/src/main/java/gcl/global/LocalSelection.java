package gcl.global;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.internal.field.ElementIds;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.plan.Components;
import gcl.internal.plan.StridedView;
import gcl.internal.reduction.Goal;
import gcl.internal.reduction.Superaccumulator;
import gcl.internal.spi.DeviceReducer;
import gcl.internal.spi.DeviceReducer.Extreme;
import gcl.internal.spi.DeviceReducer.Operand;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.function.LongUnaryOperator;

/** One rank's part of a {@link Selection}, which is reduced on the host or on its device. */
record LocalSelection(GridField field, Box box, Components components) {
  void add(boolean magnitudes, Superaccumulator sum) {
    Optional<DeviceReducer> device = reducer();
    if (device.isPresent()) {
      device.get().add(operand(order()), magnitudes);
      device.get().takeSum(sum);
      return;
    }
    try (Values values = values(order(), Values.LEFT)) {
      Terms.add(values, magnitudes, sum);
    }
  }

  /**
   * Adds the products with the same points of a field. Unless both lie on one device, the host
   * does.
   */
  void addProducts(GridField factors, Components theirs, Superaccumulator sum) {
    var other = new LocalSelection(factors, box, theirs);
    Optional<DeviceReducer> device = reducer();
    if (device.isPresent() && device.equals(other.reducer())) {
      device.get().addProducts(operand(order()), other.operand(order()));
      device.get().takeSum(sum);
      return;
    }
    try (Values left = values(order(), Values.LEFT);
        Values right = other.equals(this) ? null : other.values(order(), Values.RIGHT)) {
      Terms.addProducts(left, right == null ? left : right, sum);
    }
  }

  /**
   * Returns the winner as words, of which the least win among the ranks: the complement of its key,
   * the tile, k, j, i, the component and the bits of its value. On a mesh, the id stands for k.
   */
  long[] find(Goal goal) {
    List<Axis> order = order();
    List<Axis> xFirst = order.stream().sorted().toList();
    Extreme winner;
    Optional<ElementIds> ids =
        GridAccess.state(field.grid()).space().ids().filter(_ -> goal != Goal.GREATEST_MAGNITUDE);
    if (ids.isPresent()) {
      return findById(goal, ids.get().of());
    }
    Optional<DeviceReducer> device = reducer();
    if (device.isPresent()) {
      order = goal == Goal.GREATEST_MAGNITUDE ? order : xFirst;
      device.get().search(operand(order), goal);
      winner = device.get().takeExtreme();
    } else {
      Search search = search(goal, order, Long.MAX_VALUE);
      if (search.tied && goal != Goal.GREATEST_MAGNITUDE && !order.equals(xFirst)) {
        order = xFirst; // slower to read, but it stops at the first of the winners
        search = search(goal, order, search.winner().key());
      }
      winner = search.winner();
    }
    return words(winner, order);
  }

  /** Returns the words that lose to all others, whose tile is the greatest long. */
  static long[] noWinner() {
    return new long[] {Long.MAX_VALUE, Long.MAX_VALUE, 0, 0, 0, 0, 0};
  }

  /** A device knows no ids, so the host breaks the ties. */
  private long[] findById(Goal goal, IntToLongFunction ids) {
    int width = components.count(field.layout());
    LongUnaryOperator idAt = place -> ids.applyAsLong(box.x0() + (int) (place / width));
    try (Values values = values(order(), Values.LEFT)) {
      Extreme winner = new Search(goal, values, Long.MAX_VALUE, idAt).winner();
      long[] words = words(winner, order());
      words[2] = winner.place() < 0 ? 0 : idAt.applyAsLong(winner.place());
      return words;
    }
  }

  private long[] words(Extreme winner, List<Axis> order) {
    long[] words = noWinner();
    if (winner.place() >= 0) {
      int width = components.count(field.layout());
      long cell = winner.place() / width;
      for (Axis axis : order) {
        words[4 - axis.index()] = box.begin(axis) + cell % box.size(axis);
        cell /= box.size(axis);
      }
      words[0] = ~winner.key();
      words[1] = field.grid().tile();
      words[5] = components.first() + winner.place() % width;
      words[6] = Double.doubleToRawLongBits(winner.value());
    }
    return words;
  }

  private Search search(Goal goal, List<Axis> order, long enough) {
    try (Values values = values(order, Values.LEFT)) {
      return new Search(goal, values, enough, null);
    }
  }

  private Values values(List<Axis> order, int side) {
    return new Values(field, box, components, order, side);
  }

  private Optional<DeviceReducer> reducer() {
    FieldStorage storage = GridAccess.storage(field);
    if (!storage.signature().onDevice() || box.isEmpty()) {
      return Optional.empty();
    }
    DeviceReducer reducer = storage.deviceMemory().device().reducer();
    reducer.clear();
    return Optional.of(reducer);
  }

  private Operand operand(List<Axis> order) {
    return new Operand(
        GridAccess.storage(field).deviceMemoryToRead(),
        StridedView.of(field.layout(), box, order, components));
  }

  private List<Axis> order() {
    return field.layout().axes();
  }
}
