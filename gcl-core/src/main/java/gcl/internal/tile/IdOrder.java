package gcl.internal.tile;

import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.geometry.Split;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.LongField;
import gcl.internal.field.ComponentWords;
import gcl.internal.field.ElementIds;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.field.GridState;
import gcl.internal.field.HostView;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.ItemRouter;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Lines up the elements of all ranks by ascending id, on a grid of one axis. That order owes
 * nothing to the partition, so gathers and files use it. All calls are collective.
 */
public final class IdOrder {
  private final GroupCommunicator comm;
  private final Split line;
  private final ItemRouter router;

  /** For each element that arrives, its place in this rank's part of the line. */
  private final int[] places;

  private IdOrder(GridState mesh) {
    comm = mesh.communicator();
    ElementIds all = mesh.space().ids().orElseThrow();
    long[] ids = IntStream.range(0, mesh.space().owned().x1()).mapToLong(all.of()).toArray();
    line = Split.even(length(all), comm.size());
    long[] lowest = lowestIds(LongStream.of(ids).sorted().toArray());
    router =
        new ItemRouter(comm, LongStream.of(ids).mapToInt(id -> countUpTo(lowest, id)).toArray());
    long[] arrived = router.send(ids);
    long[] sorted = LongStream.of(arrived).sorted().toArray();
    places = LongStream.of(arrived).mapToInt(id -> Arrays.binarySearch(sorted, id)).toArray();
  }

  /** Returns the length of the line, or throws if a grid cannot be that long. */
  static int length(ElementIds ids) {
    if (ids.total() > 1 << 30) {
      throw new IllegalArgumentException(
          "%d elements are more than the 2^30 that a file or a gather takes; divide them among several meshes"
              .formatted(ids.total()));
    }
    return (int) ids.total();
  }

  /**
   * Gives {@code reader} a field on the host that has the owned values of all ranks in that order.
   */
  public static void read(GridField field, Consumer<GridField> reader) {
    GridAccess.storage(field).requireReadable("copying from it");
    IdOrder order = of(field);
    order.withLine(
        field,
        lined -> {
          copy(field, lined, order::sorted);
          reader.accept(lined);
        });
  }

  /** Has {@code writer} fill such a field, and then gives the owned elements its values. */
  public static void write(GridField field, Consumer<GridField> writer) {
    GridAccess.storage(field).requireFree("copying to it");
    IdOrder order = of(field);
    order.withLine(
        field,
        lined -> {
          writer.accept(lined);
          copy(lined, field, order::unsorted);
        });
  }

  /** Returns a field that holds the ids of another's elements, and lasts as long as their mesh. */
  public static LongField ids(GridField field) {
    record Ids(LongField field) {}
    GridState mesh = GridAccess.state(field.grid());
    FieldSpec spec = field.grid().field("element");
    return mesh.attachment(
            Ids.class,
            () -> {
              long[] ids = new long[(int) spec.layout().length()];
              IntToLongFunction of = mesh.space().ids().orElseThrow().of();
              IntStream.range(0, field.owned().x1()).forEach(n -> ids[n] = of.applyAsLong(n));
              return new Ids(spec.in(ids).longs());
            })
        .field;
  }

  private static IdOrder of(GridField field) {
    GridState mesh = GridAccess.state(field.grid());
    return mesh.attachment(IdOrder.class, () -> new IdOrder(mesh));
  }

  /**
   * Returns the id that begins each rank's part but the first, by a bisection of all of them at
   * once. Parts at the end of a short line are empty, and have none.
   */
  private long[] lowestIds(long[] sorted) {
    int[] begins =
        IntStream.range(1, comm.size()).map(line::begin).filter(at -> at < line.cells()).toArray();
    long[] low = new long[begins.length];
    long[] high = new long[begins.length];
    Arrays.fill(low, comm.allReduce(sorted.length > 0 ? sorted[0] : Long.MAX_VALUE, Reduction.MIN));
    Arrays.fill(
        high,
        comm.allReduce(
            sorted.length > 0 ? sorted[sorted.length - 1] : Long.MIN_VALUE, Reduction.MAX));
    while (!Arrays.equals(low, high)) {
      long[] middle = new long[begins.length];
      Arrays.setAll(middle, n -> low[n] + ((high[n] - low[n]) >>> 1));
      int[] counts = LongStream.of(middle).mapToInt(id -> countUpTo(sorted, id)).toArray();
      comm.allReduce(Span.of(counts), Reduction.SUM);
      for (int n = 0; n < begins.length; n++) {
        if (counts[n] > begins[n]) {
          high[n] = middle[n];
        } else {
          low[n] = middle[n] + 1;
        }
      }
    }
    return low;
  }

  /** Returns how many of some sorted ids are no greater than one. */
  private static int countUpTo(long[] sorted, long id) {
    int found = Arrays.binarySearch(sorted, id);
    int count = found < 0 ? -found - 1 : found;
    while (count < sorted.length && sorted[count] == id) {
      count++;
    }
    return count;
  }

  private void withLine(GridField like, Consumer<GridField> user) {
    int[] sizes = IntStream.range(0, comm.size()).map(n -> line.end(n) - line.begin(n)).toArray();
    try (Grid grid = Grid.of(line.cells()).split(Axis.X, sizes).open(comm)) {
      user.accept(grid.field(like.name()).components(like.layout().components()).of(like.type()));
    }
  }

  private long[] sorted(long[] ofOwned) {
    long[] arrived = router.send(ofOwned);
    long[] lined = new long[arrived.length];
    for (int n = 0; n < arrived.length; n++) {
      lined[places[n]] = arrived[n];
    }
    return lined;
  }

  private long[] unsorted(long[] lined) {
    return router.answer(IntStream.of(places).mapToLong(place -> lined[place]).toArray());
  }

  private static void copy(GridField from, GridField to, UnaryOperator<long[]> move) {
    FieldStorage source = GridAccess.storage(from);
    FieldStorage target = GridAccess.storage(to);
    try (HostView read = HostView.of(source);
        HostView written = HostView.of(target)) {
      for (int component = 0; component < from.layout().components(); component++) {
        long[] words = move.apply(ComponentWords.read(read, source.signature(), component));
        ComponentWords.write(written, target.signature(), component, words);
      }
      written.putBack();
    }
  }
}
