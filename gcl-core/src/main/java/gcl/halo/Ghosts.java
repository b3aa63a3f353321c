package gcl.halo;

import static java.lang.Integer.signum;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.CubeCorners;
import gcl.geometry.Halo;
import gcl.internal.plan.GhostSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which of a field's ghost cells an exchange fills. Start from {@link #ALL} or {@link #FACES} and
 * narrow it, as in {@code Ghosts.FACES.lines(2).along(X, Y)}. It is immutable. Calls of {@link
 * #along} add up; a second call of {@link #lines}, or of {@link #levels} on the same axis, takes
 * the place of the first. Ghosts with no owner, beyond an edge that is not periodic, are touched
 * only where the field has a boundary.
 */
public final class Ghosts {
  /** Faces, edges and corners, to each field's full width. */
  public static final Ghosts ALL =
      new Ghosts(
          true,
          UnaryOperator.identity(),
          Optional.empty(),
          GhostSpec.EVERYWHERE,
          Optional.empty(),
          List.of());

  /** The ghosts that lie beyond the owned cells along one axis only: enough for a star stencil. */
  public static final Ghosts FACES =
      new Ghosts(false, ALL.lines, ALL.axes, GhostSpec.EVERYWHERE, Optional.empty(), List.of());

  private final boolean corners;
  private final UnaryOperator<Halo> lines;
  private final Optional<List<Axis>> axes;
  private final Box window;
  private final Optional<CubeCorners> cubeCorners;
  private final List<Box> offsets;

  private Ghosts(
      boolean corners,
      UnaryOperator<Halo> lines,
      Optional<List<Axis>> axes,
      Box window,
      Optional<CubeCorners> cubeCorners,
      List<Box> offsets) {
    this.offsets = offsets;
    this.cubeCorners = cubeCorners;
    this.corners = corners;
    this.lines = lines;
    this.axes = axes;
    this.window = window;
  }

  /** Keeps the {@code count} lines nearest the owned cells, on each side that has ghosts. */
  public Ghosts lines(int count) {
    Halo asked = Halo.of(count);
    return new Ghosts(
        corners, allocated -> whereAllocated(asked, allocated), axes, window, cubeCorners, offsets);
  }

  /** Keeps these numbers of lines nearest the owned cells. */
  public Ghosts lines(Halo counts) {
    return new Ghosts(corners, _ -> counts, axes, window, cubeCorners, offsets);
  }

  /** Keeps the ghosts along these axes, and those of earlier calls. */
  public Ghosts along(Axis... chosen) {
    List<Axis> all = Stream.concat(axes.orElse(List.of()).stream(), Stream.of(chosen)).toList();
    return new Ghosts(corners, lines, Optional.of(all), window, cubeCorners, offsets);
  }

  /**
   * Keeps the ghosts whose index along an axis is at least {@code begin} and below {@code end}. A
   * field that lacks the axis is not affected.
   */
  public Ghosts levels(Axis axis, int begin, int end) {
    return new Ghosts(corners, lines, axes, window.with(axis, begin, end), cubeCorners, offsets);
  }

  /**
   * Keeps, for each component of a {@linkplain gcl.grid.FieldSpec#planar planar} field, the ghosts
   * that lie at one offset from an owned cell. A lattice Boltzmann scheme that pushes gives its
   * velocities, and one that pulls gives their opposites. This takes the place of {@link #lines}.
   */
  public Ghosts at(int[] dx, int[] dy, int[] dz) {
    if (dx.length != dy.length || dx.length != dz.length) {
      throw new IllegalArgumentException(
          "the offsets have %d, %d and %d numbers; give each axis one for each component"
              .formatted(dx.length, dy.length, dz.length));
    }
    return at(
        IntStream.range(0, dx.length)
            .mapToObj(n -> new Box(dx[n], dx[n] + 1, dy[n], dy[n] + 1, dz[n], dz[n] + 1))
            .toList());
  }

  /**
   * Keeps, for each component, the ghosts at a box of offsets from an owned cell. An empty box
   * leaves that component out.
   */
  public Ghosts at(List<Box> ofComponents) {
    Halo all = Halo.NONE;
    for (Box box : ofComponents) {
      Halo own = GhostSpec.linesFor(box);
      for (Axis axis : Axis.values()) {
        all =
            all.with(
                axis,
                Math.max(all.minus(axis), own.minus(axis)),
                Math.max(all.plus(axis), own.plus(axis)));
      }
    }
    return new Ghosts(
        corners, lines(all).lines, axes, window, cubeCorners, List.copyOf(ofComponents));
  }

  /** Says what the ghosts beyond the corners of a cubed sphere get, whatever its grid says. */
  public Ghosts cubeCorners(CubeCorners choice) {
    return new Ghosts(corners, lines, axes, window, Optional.of(choice), offsets);
  }

  /** Returns those of {@link #at}, if it was called. */
  List<Box> offsets() {
    return offsets;
  }

  Optional<CubeCorners> cubeCorners() {
    return cubeCorners;
  }

  /** Returns whether edges and corners are filled. */
  boolean corners() {
    return corners;
  }

  /** Returns the lines asked of a field that has {@code allocated} ones. */
  Halo widths(Halo allocated) {
    Halo widths = lines.apply(allocated);
    for (Axis axis : Axis.values()) {
      widths = axes.isEmpty() || axes.get().contains(axis) ? widths : widths.with(axis, 0, 0);
    }
    return widths;
  }

  /** Returns the box outside which nothing is filled. */
  Box window() {
    return window;
  }

  private static Halo whereAllocated(Halo asked, Halo allocated) {
    Halo widths = asked;
    for (Axis axis : Axis.values()) {
      widths =
          widths.with(
              axis,
              asked.minus(axis) * signum(allocated.minus(axis)),
              asked.plus(axis) * signum(allocated.plus(axis)));
    }
    return widths;
  }
}
