package gcl.geometry;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How the edges of a grid are joined to each other.
 *
 * @param fold the pivot of the north fold, if there is one
 * @param hasPoles whether the rows continue across a pole at each end of y
 */
public record Edges(
    Set<Axis> periodic, List<Shift> shifts, Optional<Pivot> fold, boolean hasPoles) {
  /** No edge is joined. */
  public static final Edges OPEN = new Edges(Set.of(), List.of(), Optional.empty(), false);

  /** The ghosts below the periodic axis {@code across} copy the cells so much further along. */
  public record Shift(Axis across, Axis along, int cells) {
    @Override
    public String toString() {
      return "%s shifted by %d along %s".formatted(across, cells, along);
    }
  }

  /** Keeps sorted copies. */
  public Edges {
    periodic = Collections.unmodifiableSet(new TreeSet<>(periodic));
    shifts = List.copyOf(shifts);
  }

  /** Returns these edges with more periodic axes. */
  public Edges withPeriodic(Collection<Axis> axes) {
    var all = new TreeSet<>(periodic);
    all.addAll(axes);
    return new Edges(all, shifts, fold, hasPoles);
  }

  /** Returns these edges with one more shift. */
  public Edges with(Shift shift) {
    return new Edges(
        periodic, Stream.concat(shifts.stream(), Stream.of(shift)).toList(), fold, hasPoles);
  }

  /** Returns these edges with a north fold. */
  public Edges withFold(Pivot pivot) {
    return new Edges(periodic, shifts, Optional.of(pivot), hasPoles);
  }

  /** Returns these edges with poles. */
  public Edges withPoles() {
    return new Edges(periodic, shifts, fold, true);
  }

  /** Returns whether every joined edge simply wraps around to the opposite one. */
  public boolean arePlain() {
    return shifts.isEmpty() && fold.isEmpty() && !hasPoles;
  }

  /** Returns whether an axis is periodic with no shift. */
  public boolean wrapsPlainly(Axis axis) {
    return periodic.contains(axis) && shifts.stream().noneMatch(shift -> shift.across == axis);
  }

  /** Returns whether the ghosts below an axis are copies of the grid's points. */
  public boolean joinsBelow(Axis axis) {
    return periodic.contains(axis) || (axis == Y && hasPoles);
  }

  /** Returns whether the ghosts above an axis are. */
  public boolean joinsAbove(Axis axis) {
    return joinsBelow(axis) || (axis == Y && fold.isPresent());
  }

  @Override
  public String toString() {
    return "periodic in "
        + periodic
        + shifts.stream().map(shift -> ", " + shift).collect(Collectors.joining())
        + fold.map(pivot -> ", with a north fold about " + pivot).orElse("")
        + (hasPoles ? ", with poles" : "");
  }

  /** Throws unless a grid with these axes and so many cells in x can be joined like this. */
  void requireFit(List<Axis> axes, int nx) {
    if (!axes.containsAll(periodic)) {
      throw new IllegalArgumentException(
          "a grid with the axes %s cannot be periodic in %s; leave out the others"
              .formatted(axes, periodic));
    }
    shifts.forEach(this::requireFit);
    if (fold.isEmpty() && !hasPoles) {
      return;
    }
    String seam = hasPoles ? "a pole" : "the north fold";
    if (hasPoles && fold.isPresent()) {
      throw new IllegalArgumentException(
          "a grid cannot have both poles and a north fold; leave out one");
    }
    if (!axes.contains(Y) || !periodic.contains(X) || periodic.contains(Y) || !shifts.isEmpty()) {
      throw new IllegalArgumentException(
          "%s needs a grid that has y, and wraps around in x but not in y; call periodic(X), with no shift"
              .formatted(seam));
    }
    if (nx % 2 != 0) {
      throw new IllegalArgumentException(
          "%s joins the two halves of a row, which %d cells do not have; give x an even number"
              .formatted(seam, nx));
    }
  }

  /** A shift along an axis that is shifted itself would leave gaps between the grid's images. */
  private void requireFit(Shift shift) {
    if (shift.across == shift.along
        || !periodic.contains(shift.across)
        || !wrapsPlainly(shift.along)) {
      throw new IllegalArgumentException(
          "a grid cannot have %s; make both axes periodic, and shift along one that has no shift itself"
              .formatted(shift));
    }
  }
}
