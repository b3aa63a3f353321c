package gcl.stencil.random;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.stencil.StencilSpec;
import java.util.List;
import java.util.Optional;

/**
 * Where a body is applied, and what it writes there.
 *
 * @param anchor the field whose points are covered; the other outputs have at least those
 * @param outputs none for a reduction, and otherwise the anchor and any others
 * @param margin the lines of ghosts that {@code run(Box)} may cover too
 */
record Cover(
    FieldShape anchor,
    List<FieldShape> outputs,
    Optional<Sweep> sweep,
    Optional<Box> within,
    Halo margin) {
  record Sweep(Axis axis, boolean up) {}

  boolean sweeps(Axis axis) {
    return sweep.isPresent() && sweep.get().axis() == axis;
  }

  StencilSpec applyTo(StencilSpec spec) {
    StencilSpec limited = within.map(spec::within).orElse(spec);
    return sweep.map(s -> s.up() ? limited.up(s.axis()) : limited.down(s.axis())).orElse(limited);
  }

  /** The plain loop. */
  void forEach(Box box, Box.Visitor body) {
    if (sweep.isEmpty()) {
      box.forEach(body);
      return;
    }
    Axis axis = sweep.get().axis();
    for (int n = 0; n < box.size(axis); n++) {
      int level = sweep.get().up() ? box.begin(axis) + n : box.end(axis) - 1 - n;
      box.with(axis, level, level + 1).forEach(body);
    }
  }

  @Override
  public String toString() {
    return "covers "
        + anchor.name()
        + sweep.map(s -> ", " + s).orElse("")
        + within.map(box -> ", within " + box).orElse("")
        + ", margin "
        + margin;
  }
}
