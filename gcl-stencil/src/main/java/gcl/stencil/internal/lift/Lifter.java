package gcl.stencil.internal.lift;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.Grid;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.GridAccess;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Graph;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.graph.Uniforms;
import gcl.stencil.internal.lift.SymbolicValue.NodeValue;
import java.lang.invoke.MethodType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Lifts one body, region by region, into one graph. */
public final class Lifter {
  /** The limit on a body's size, after inlining and unrolling. */
  static final int MOST_OPERATIONS = 20_000;

  static final String TOO_LARGE =
      "has over %d operations once its calls are inlined and its loops unrolled; give each loop a small constant bound, or split the body into several stencils"
          .formatted(MOST_OPERATIONS);

  /** Beyond this many, a test of an index is treated like one on data. */
  private static final int MOST_REGIONS = 1024;

  private final Graph graph = new Graph();
  private final CallInliner.Cache cache = new CallInliner.Cache();
  private final Object body;
  private final Target method;
  private final String position;
  private int regionCount;

  /**
   * Prepares to lift a body.
   *
   * @param type its interface, whose method {@code at} takes the three indices
   * @param result what that returns: nothing, or the term of a reduction
   * @param position where in the source the stencil is made
   */
  public Lifter(Object body, Class<?> type, Class<?> result, String position) {
    this.body = body;
    this.method =
        new Target(
            Target.Kind.VIRTUAL,
            type,
            "at",
            MethodType.methodType(result, int.class, int.class, int.class));
    this.position = position;
  }

  public Uniforms uniforms() {
    return graph.uniforms();
  }

  /**
   * Returns the regions that a box falls into.
   *
   * @param refused is told of each region that cannot be lifted, which is then left out
   */
  public List<Region> lift(Box box, Consumer<Refusal> refused) {
    List<Region> regions = new ArrayList<>();
    Deque<Box> pending = new ArrayDeque<>(List.of(box));
    regionCount = 1;
    while (!pending.isEmpty()) {
      Box next = pending.pop();
      try {
        regions.add(liftRegion(next, regionCount < MOST_REGIONS));
      } catch (Indices.Cut cut) {
        pending.push(next.with(cut.axis, cut.at, next.end(cut.axis)));
        pending.push(next.with(cut.axis, next.begin(cut.axis), cut.at));
        regionCount++;
      } catch (Refusal refusal) {
        refused.accept(refusal);
      }
    }
    return regions;
  }

  /** Returns the one region of a body on a sparse grid, whose loop runs over the local indices. */
  public Region liftSparse(Grid grid) {
    ActiveCells cells = GridAccess.state(grid).space().activeCells().orElseThrow();
    return new SparseLowering(graph, grid, position)
        .lower(liftRegion(cells.domain(), /* maySplit= */ false));
  }

  /** Returns a refusal of the lifted body, with its true cause if the regions were used up. */
  public Refusal explain(Refusal refusal) {
    if (regionCount < MOST_REGIONS) {
      return refusal;
    }
    var explained =
        new Refusal(
            position,
            "tests its indices so often that it needs over %d regions, so later tests no longer keep its reads in bounds; give the fields boundaries in place of those tests, or split the body into several stencils"
                .formatted(MOST_REGIONS));
    explained.initCause(refusal);
    return explained;
  }

  /** Tries another order of the tests if the first gives large conditions, and keeps the better. */
  private Region liftRegion(Box box, boolean maySplit) {
    List<Region> regions = new ArrayList<>();
    List<Refusal> refusals = new ArrayList<>();
    for (Conditions.Order order : Conditions.Order.values()) {
      var lifting = new Lifting(graph, cache, box, maySplit, order, position);
      try {
        regions.add(liftRegion(box, lifting));
      } catch (Refusal refusal) {
        refusals.add(refusal);
      }
      if (!lifting.conditions.areLarge()) {
        break;
      }
    }
    return regions.stream()
        .min(Comparator.comparingInt(Region::operations))
        .orElseThrow(refusals::getLast);
  }

  private Region liftRegion(Box box, Lifting lifting) {
    List<SymbolicValue> arguments =
        Stream.of(graph.object(body), graph.index(Axis.X), graph.index(Axis.Y), graph.index(Axis.Z))
            .<SymbolicValue>map(NodeValue::new)
            .toList();
    SymbolicValue result = lifting.calls.invoke(method, arguments);
    List<Node> outputs = lifting.cells.stores();
    Map<Cell, String> positions = lifting.cells.positions();
    if (method.type().returnType() != void.class) {
      if (!outputs.isEmpty()) {
        Cell cell = outputs.getFirst().cell();
        throw new Refusal(
            Objects.requireNonNull(positions.get(cell)),
            "writes %s in a reduction, which is a side effect; do that in a stencil of its own"
                .formatted(cell));
      }
      outputs = List.of(graph.term(lifting.number(result)));
    }
    var region =
        new Region(box, Node.closure(outputs), positions, List.copyOf(lifting.indexBounds));
    if (region.operations() > MOST_OPERATIONS) {
      throw lifting.refusal(TOO_LARGE);
    }
    return region;
  }
}
