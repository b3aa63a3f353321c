package gcl.halo;

import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.memory.Layout;
import gcl.plan.Copy;
import gcl.plan.End;
import gcl.plan.HaloPlanner;
import gcl.plan.Indexing;
import gcl.plan.Need;
import gcl.plan.Plan;
import gcl.plan.Traffic;
import gcl.plan.Walls;
import gcl.route.Home;
import gcl.route.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The cells that the checking mode looks at in an exchange.
 *
 * @param frozen those that the solver may not write during a step
 * @param filled for each field, the offsets of the ghosts that a step fills, in ascending order
 * @param owners serves every ghost that has an owner, filled or not
 */
record Coverage(List<End> frozen, List<long[]> filled, Owners owners) {
  /** Works out the cells of an exchange that fills ghosts. Collective. */
  static Coverage forward(Home home, List<Shape> shapes, Plan plan) {
    List<End> targets = ends(plan, Traffic::incoming, Copy::target);
    List<End> frozen = new ArrayList<>();
    for (int field = 0; field < shapes.size(); field++) {
      frozen.add(new End(field, solversOwn(home, shapes.get(field)), Indexing.DIRECT));
    }
    boolean listed = home.lists().isPresent();
    // Particles keep their ghosts among what their layout calls owned.
    boolean mixed = listed && shapes.getFirst().layout().halo().equals(Halo.NONE);
    return new Coverage(
        mixed ? ends(plan, Traffic::outgoing, Copy::source) : frozen,
        IntStream.range(0, shapes.size())
            .mapToObj(field -> offsets(targets, field, shapes.get(field)))
            .toList(),
        new Owners(listed ? plan : widest(home, shapes), shapes, home.communicator().rank()));
  }

  /** Works out the cells of the reverse of {@code plan}, which reads ghosts and fills none. */
  static Coverage reverse(Home home, List<Shape> shapes, Plan plan) {
    List<Traffic> silent =
        plan.remote().stream().map(t -> new Traffic(t.peer(), List.of(), List.of())).toList();
    return new Coverage(
        ends(plan, Traffic::incoming, Copy::target),
        shapes.stream().map(_ -> new long[0]).toList(),
        new Owners(new Plan(List.of(), silent), shapes, home.communicator().rank()));
  }

  private static List<End> ends(
      Plan plan, Function<Traffic, List<Copy>> direction, Function<Copy, End> end) {
    Stream<Copy> remote = plan.remote().stream().map(direction).flatMap(List::stream);
    return Stream.concat(plan.local().stream(), remote).map(end).toList();
  }

  private static long[] offsets(List<End> ends, int field, Shape shape) {
    LongStream.Builder offsets = LongStream.builder();
    ends.stream()
        .filter(end -> end.field() == field)
        .forEach(end -> Image.forEach(end, (i, j, k) -> offsets.add(Image.offset(shape, i, j, k))));
    return offsets.build().sorted().toArray();
  }

  /** On a device, the step itself may set the points that lie on a wall. */
  private static Box solversOwn(Home home, Shape shape) {
    Layout layout = shape.layout();
    Box box = layout.owned();
    Decomposition decomposition = home.decomposition();
    for (Axis axis : layout.staggered()) {
      if (shape.onDevice() && !decomposition.isPeriodic(axis)) {
        box = box.intersect(box.with(axis, 1, Math.max(1, decomposition.domain().end(axis))));
      }
    }
    return box;
  }

  /** Plans all the ghost lines that every rank has allocated. */
  private static Plan widest(Home home, List<Shape> shapes) {
    int[] lines =
        shapes.stream()
            .map(shape -> shape.layout().halo())
            .flatMapToInt(
                halo ->
                    Stream.of(Axis.values())
                        .flatMapToInt(axis -> IntStream.of(halo.minus(axis), halo.plus(axis))))
            .toArray();
    home.communicator().allReduce(Span.of(lines), Reduction.MIN);
    List<Need> needs = new ArrayList<>();
    int next = 0;
    for (Shape shape : shapes) {
      Halo widths = Halo.NONE;
      for (Axis axis : Axis.values()) {
        widths = widths.with(axis, lines[next], lines[next + 1]);
        next += 2;
      }
      Layout layout = shape.layout();
      needs.add(
          new Need(layout.axes(), layout.staggered(), widths, true, Need.EVERYWHERE, Walls.NONE));
    }
    return HaloPlanner.plan(home.decomposition(), home.communicator().rank(), needs);
  }
}
