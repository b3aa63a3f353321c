package gcl.stencil.internal.device;

import static java.util.stream.Collectors.toSet;

import gcl.geometry.Axis;
import gcl.grid.GridField;
import gcl.memory.Layout;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.graph.Type;
import java.util.List;
import java.util.Set;

/**
 * What a kernel is given after its box, in this order: {@link #LEADING_WORDS} words, a pointer to
 * its {@link TableBuffer}, one to each field, the origin and strides of each layout, and as many of
 * the uniform values as there is room for. The others are in that buffer.
 *
 * <p>The source has no stride but that of planar components, so ranks and the levels of a multigrid
 * solver share its compilation.
 */
record KernelParameters(
    List<GridField> fields,
    Set<GridField> written,
    List<Layout> layouts,
    List<Node> passed,
    List<Node> stored) {
  /**
   * A sweep's range along its axis. A reduction has in their place a pointer to its terms, and
   * their origin and two strides.
   */
  static final int LEADING_WORDS = 4;

  /** Every OpenCL device takes 1,024 bytes, of which the box has 24. */
  private static final int MOST_WORDS = 124;

  /** Lists the parameters of some regions, or throws if their fields alone are too many. */
  static KernelParameters of(List<Region> regions, String position) {
    List<GridField> fields = regions.stream().flatMap(Region::fields).distinct().toList();
    List<Layout> layouts = fields.stream().map(GridField::layout).distinct().toList();
    List<Node> uniforms = regions.stream().flatMap(Region::arguments).distinct().toList();
    int room =
        MOST_WORDS
            - LEADING_WORDS
            - 1
            - fields.size()
            - layouts.stream().mapToInt(layout -> layout.axes().size()).sum();
    if (room < 0) {
      throw new Refusal(
          position,
          "uses %d fields, which is %d more than a device's kernel can be given; split it in two, or make fields the components of one"
              .formatted(fields.size(), -room));
    }
    int passed = Math.min(room, uniforms.size());
    return new KernelParameters(
        fields,
        regions.stream()
            .flatMap(region -> region.stores().stream())
            .map(Cell::field)
            .collect(toSet()),
        layouts,
        uniforms.subList(0, passed),
        uniforms.subList(passed, uniforms.size()));
  }

  /**
   * Returns the type of the parameter that has a uniform value. A table's is its place in the
   * {@link TableBuffer}.
   */
  static Type typeOf(Node uniform) {
    return switch (uniform.type()) {
      case BOOLEAN -> Type.INT;
      case OBJECT -> Type.LONG;
      default -> uniform.type();
    };
  }

  /** Returns the axes whose strides are parameters. That of the first is a constant. */
  static List<Axis> stridedAxes(Layout layout) {
    return layout.axes().subList(1, layout.axes().size());
  }
}
