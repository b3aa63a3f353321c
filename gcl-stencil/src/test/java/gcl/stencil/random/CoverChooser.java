package gcl.stencil.random;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes up what a body covers and writes, such that the library has to accept it. */
record CoverChooser(Dice dice, GridShape grid, List<FieldShape> fields, Set<Feature> features) {
  /** For {@code run()}. The anchor is {@code preferred} if that can be written. */
  Cover stencil(FieldShape preferred) {
    FieldShape anchor = isWritable(preferred) ? preferred : fields.getFirst();
    List<Axis> whole = anchor.axes().stream().filter(axis -> !grid.isSplit(axis)).toList();
    Optional<Cover.Sweep> sweep =
        !whole.isEmpty() && uses(Feature.SWEEPS, 45)
            ? Optional.of(new Cover.Sweep(dice.among(whole), dice.percent(50)))
            : Optional.empty();
    List<FieldShape> outputs = new ArrayList<>(List.of(anchor));
    for (FieldShape field : fields) {
      if (!field.equals(anchor)
          && goesWith(anchor, field, sweep)
          && dice.percent(field.axes().size() < anchor.axes().size() ? 80 : 25)) {
        outputs.add(field);
      }
    }
    return new Cover(anchor, outputs, sweep, within(anchor), Halo.NONE);
  }

  /** For {@code run(Box)}, with a line of ghosts on the sides where all fields have one. */
  Cover box() {
    Cover cover = stencil(fields.getFirst());
    Halo margin = Halo.NONE;
    for (Axis axis : grid.order()) {
      List<FieldShape> along = fields.stream().filter(field -> field.has(axis)).toList();
      if (along.stream().allMatch(field -> !field.staggered().contains(axis))) {
        margin =
            margin.with(
                axis,
                along.stream().allMatch(field -> field.halo().minus(axis) > 0) ? 1 : 0,
                along.stream().allMatch(field -> field.halo().plus(axis) > 0) ? 1 : 0);
      }
    }
    return new Cover(cover.anchor(), cover.outputs(), cover.sweep(), Optional.empty(), margin);
  }

  Cover reduction() {
    FieldShape anchor = fields.getFirst();
    Optional<Box> within = within(anchor);
    if (within.isEmpty() && !anchor.staggered().isEmpty()) {
      within = Optional.of(Box.of(1 << 20, 1 << 20, 1 << 20)); // says that the last faces count too
    }
    return new Cover(anchor, List.of(), Optional.empty(), within, Halo.NONE);
  }

  private boolean isWritable(FieldShape field) {
    return grid.order().stream().allMatch(axis -> field.has(axis) || !grid.isSplit(axis));
  }

  private boolean goesWith(FieldShape anchor, FieldShape field, Optional<Cover.Sweep> sweep) {
    for (Axis axis : grid.order()) {
      boolean total = sweep.isPresent() && sweep.get().axis() == axis && !field.has(axis);
      boolean fewerPoints = anchor.staggered().contains(axis) && !field.staggered().contains(axis);
      if (!total && (field.has(axis) != anchor.has(axis) || fewerPoints)) {
        return false;
      }
    }
    return true;
  }

  private Optional<Box> within(FieldShape anchor) {
    if (!uses(Feature.WITHIN, 50)) {
      return Optional.empty();
    }
    Box box = Box.of(1, 1, 1);
    for (Axis axis : anchor.axes()) {
      int size = grid.size(axis);
      box = box.with(axis, dice.between(0, size / 3), size - dice.between(0, size / 2));
    }
    return Optional.of(box);
  }

  private boolean uses(Feature feature, int chance) {
    return features.contains(feature) && dice.percent(chance);
  }
}
